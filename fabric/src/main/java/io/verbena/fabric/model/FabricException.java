package io.verbena.fabric.model;

/** A failure that the user can mend. It is shown as its message alone. */
public final class FabricException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Says what went wrong and what to do about it. */
    public FabricException(String what, String fix) {
        super(what + "\n  Fix:   " + fix);
    }
}
