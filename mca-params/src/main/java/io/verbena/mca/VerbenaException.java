package io.verbena.mca;

import org.jspecify.annotations.Nullable;

/** A failure that the user can mend. It is shown as its message alone, with no stack trace. */
public class VerbenaException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String what;
    private final String fix;

    /** Says what went wrong and what to do about it, each in whole sentences. */
    public VerbenaException(String what, String fix) {
        this(what, fix, null);
    }

    /** As {@link #VerbenaException(String, String)}, keeping the cause for verbose output. */
    public VerbenaException(String what, String fix, @Nullable Throwable cause) {
        super(fix.isEmpty() ? what : what + "\n  Fix:   " + fix, cause);
        this.what = what;
        this.fix = fix;
    }

    /** Returns what went wrong. */
    public String what() {
        return what;
    }

    /** Returns what to do about it. */
    public String fix() {
        return fix;
    }
}
