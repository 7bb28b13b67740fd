package io.verbena.platform.report;

/** What mpirun wants of every rank. */
public enum ControlMessage {
    /** Answer with a {@link RankState}. */
    INQUIRE('?'),
    /** The job is deadlocked: leave any call that holds up an exception, so that the exception is seen. */
    RELEASE('!'),
    /** The SIGTERM that follows is mpirun's own, and needs no {@link TerminationReport}. */
    DISMISS('.');

    private final byte code;

    ControlMessage(char code) {
        this.code = (byte) code;
    }

    /** What stands for it in the {@link RankReport#INQUIRY_FILE}. */
    public byte code() {
        return code;
    }

    public static ControlMessage of(byte code) {
        return code == RELEASE.code ? RELEASE : code == DISMISS.code ? DISMISS : INQUIRE;
    }
}
