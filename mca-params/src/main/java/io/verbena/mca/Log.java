package io.verbena.mca;

import java.nio.file.Path;

/** Diagnostic output at Open MPI's verbosity levels: through slf4j if the application has a provider, else to stderr. */
public final class Log {
    /** Which components were found, chosen and passed over. */
    public static final int COMPONENT = 10;

    /** Trouble that the job survives. */
    public static final int WARN = 20;

    /** Devices, connections and other events of set-up. */
    public static final int INFO = 40;

    /** Protocol steps. */
    public static final int TRACE = 60;

    /** Everything. */
    public static final int DEBUG = 80;

    private final String topic;
    private final int verbosity;

    private Log(String topic, int verbosity) {
        this.topic = topic;
        this.verbosity = verbosity;
    }

    /** Returns a log that passes messages of levels up to {@code verbosity}. */
    public static Log of(String topic, int verbosity) {
        return new Log(topic, verbosity);
    }

    /** Declares {@code <topic>_base_verbose}. A {@link Framework} does so by itself. */
    public static Param<Integer> verbosity(String topic) {
        return Param.integer(topic + "_base_verbose")
                .range(-1, Integer.MAX_VALUE)
                .named("none", -1)
                .named("error", 0)
                .named("component", COMPONENT)
                .named("warn", WARN)
                .named("info", INFO)
                .named("trace", TRACE)
                .named("debug", DEBUG)
                .named("max", 100)
                .level(8)
                .help("How much " + topic + " logs: 0 is silent, 100 is everything.");
    }

    /** Tells whether messages of this level are wanted. Ask before building a costly one. */
    public boolean enabled(int level) {
        return level <= verbosity;
    }

    /** Writes one line if its level is wanted. */
    public void log(int level, String text) {
        if (enabled(level)) {
            LogSink.write(topic, level, text);
        }
    }

    /** Returns {@code [host:pid]}, with which this process starts the lines that it prints. */
    public static String origin() {
        String host = UserFile.readLines(Path.of("/proc/sys/kernel/hostname")).getFirst();
        return "[" + host + ":" + ProcessHandle.current().pid() + "]";
    }
}
