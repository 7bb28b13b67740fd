package io.verbena.mca;

/** This release's version. A test holds it equal to the build's. */
public final class VerbenaVersion {
    /** Such as {@code 1.2.0}. */
    public static final String NUMBER = "0.1.0";

    private VerbenaVersion() {}
}
