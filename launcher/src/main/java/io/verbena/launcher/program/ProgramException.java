package io.verbena.launcher.program;

import io.verbena.mca.VerbenaException;

/** A program that cannot be started. The exit status is a shell's. */
public final class ProgramException extends VerbenaException {
    public static final int MISSING = 127;
    public static final int NOT_RUNNABLE = 126;

    private static final long serialVersionUID = 1L;

    private final int status;

    public ProgramException(int status, String what, String fix) {
        super(what, fix);
        this.status = status;
    }

    /** The exit status for any mistake of the user's. */
    public static int statusOf(VerbenaException mistake) {
        return mistake instanceof ProgramException program ? program.status : 1;
    }
}
