package io.verbena.platform.wireup;

import java.util.List;

/** The three arguments that a program for MPJ Express gets before its own: its rank, the job's size or file, and a device. */
public final class MpjArguments {
    public static final int COUNT = 3;

    private static final List<String> DEVICES = List.of("native", "smpdev", "niodev", "hybdev", "mxdev", "multicore");

    private MpjArguments() {}

    /** Those of a rank. */
    public static List<String> of(String rank, String size) {
        return List.of(rank, size, DEVICES.getFirst());
    }

    /** Whether a program's arguments start with them. */
    public static boolean areLeading(List<String> arguments) {
        return arguments.size() >= COUNT
                && DEVICES.contains(arguments.get(2))
                && !arguments.getFirst().isEmpty()
                && Character.isDigit(arguments.getFirst().charAt(0));
    }
}
