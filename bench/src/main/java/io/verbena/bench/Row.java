package io.verbena.bench;

/**
 * One line of a table.
 *
 * @param spec what the timed programs call it, such as {@code pingpong:8}
 * @param target the most that our time may be, over the fastest peer's; 0 for no target
 */
record Row(String spec, String label, double target) {
    /** A kernel at a size in bytes. */
    static Row sized(String kernel, String label, long bytes, double target) {
        return new Row(kernel + ":" + bytes, label + " " + sizeText(bytes), target);
    }

    static String sizeText(long bytes) {
        if (bytes < 1 << 10) {
            return bytes + " B";
        }
        return bytes < 1 << 20 ? (bytes >> 10) + " KiB" : (bytes >> 20) + " MiB";
    }

    long size() {
        return Long.parseLong(spec.split(":", -1)[1]);
    }
}
