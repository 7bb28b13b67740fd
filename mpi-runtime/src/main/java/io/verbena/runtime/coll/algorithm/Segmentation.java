package io.verbena.runtime.coll.algorithm;

/** Cuts a message into segments for a pipeline. */
final class Segmentation {
    /** Keeps a schedule small, whatever segment size was asked for. */
    private static final int MOST = 1024;

    private Segmentation() {}

    /** The segment size to use, in whole units. A wish of 0 is for no segments. */
    static long size(long bytes, long wish, long unit) {
        if (wish == 0 || wish >= bytes) {
            return bytes;
        }
        return Math.ceilDiv(Math.max(wish, Math.ceilDiv(bytes, MOST)), unit) * unit;
    }
}
