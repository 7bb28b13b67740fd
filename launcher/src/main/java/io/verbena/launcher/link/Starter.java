package io.verbena.launcher.link;

/** What starts a daemon on another host. */
public enum Starter {
    /** ssh, or whatever {@code plm_rsh_agent} names. */
    SHELL("rsh", "", true),
    SRUN("slurm", "srun", true),
    QRSH("sge", "qrsh", true),
    BLAUNCH("lsf", "blaunch", false),
    TMRSH("tm", "pbs_tmrsh", false),
    PBSDSH("tm", "pbsdsh", false);

    /** Its name as a value of {@code plm}. */
    public final String component;

    public final String command;

    /** Whether the task's standard input and output can carry the link. If not, the daemon calls back. */
    public final boolean hasStreams;

    Starter(String component, String command, boolean hasStreams) {
        this.component = component;
        this.command = command;
        this.hasStreams = hasStreams;
    }

    /** Whether a scheduler watches the daemon's host, and may stop or signal its processes by itself. */
    public boolean isScheduler() {
        return this != SHELL;
    }
}
