package io.verbena.runtime.io;

import io.verbena.platform.linux.Lustre;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a file's hints and the parameters say. A hint that makes no sense is passed over, as the standard allows. */
record Hints(
        long bufferSize,
        int aggregators,
        boolean aggregatesReads,
        boolean aggregatesWrites,
        int permissions,
        @Nullable Stripes stripes) {
    /** What {@link Lustre#setStripes} takes. */
    record Stripes(int size, int count, int first) {}

    static final String REWRITE_GAPS = "romio_ds_write";

    private static final int EVERYONE_READS_AND_WRITES = 0x1b6;
    private static final int ALL_PERMISSIONS = 0x1ff;

    static Hints of(IoRuntime runtime, Map<String, String> given) {
        boolean aggregates = runtime.aggregates && !says(given, "collective_buffering", "false");
        Stripes stripes = stripesOf(given);
        return new Hints(
                number(
                        given,
                        "cb_buffer_size",
                        10,
                        IoDeclarations.SMALLEST_BUFFER,
                        IoDeclarations.LARGEST_BUFFER,
                        stripes != null && stripes.size() > 0
                                ? stripes.size()
                                : runtime.settings.get(IoDeclarations.BUFFER_SIZE)),
                (int) number(
                        given,
                        "cb_nodes",
                        10,
                        1,
                        Integer.MAX_VALUE,
                        stripes != null && stripes.count() > 0
                                ? stripes.count()
                                : runtime.settings.get(IoDeclarations.AGGREGATORS)),
                aggregates && !says(given, "romio_cb_read", "disable"),
                aggregates && !says(given, "romio_cb_write", "disable"),
                (int) number(given, "file_perm", 8, 0, ALL_PERMISSIONS, EVERYONE_READS_AND_WRITES),
                stripes);
    }

    /** Null if no hint is about them. By default an aggregator then serves each target, a stripe at a time. */
    private static @Nullable Stripes stripesOf(Map<String, String> given) {
        long size = number(given, "striping_unit", 10, 0, IoDeclarations.LARGEST_BUFFER, 0);
        Stripes stripes = new Stripes(
                (int) Math.ceilDiv(size, Lustre.STRIPE_GRAIN) * Lustre.STRIPE_GRAIN,
                (int) number(given, "striping_factor", 10, -1, Lustre.LOV_MAX_STRIPE_COUNT, 0),
                (int) number(
                        given,
                        "start_iodevice",
                        10,
                        -1,
                        Short.MAX_VALUE,
                        number(given, "romio_lustre_start_iodevice", 10, -1, Short.MAX_VALUE, -1)));
        return stripes.size() == 0 && stripes.count() == 0 && stripes.first() < 0 ? null : stripes;
    }

    /** Whether the application vouches that nothing else writes the file while it is open. */
    static boolean allowRewritingGaps(Map<String, String> given) {
        return says(given, REWRITE_GAPS, "enable");
    }

    private static boolean says(Map<String, String> given, String key, String value) {
        return given.getOrDefault(key, "").strip().equalsIgnoreCase(value);
    }

    private static long number(
            Map<String, String> given, String key, int radix, long least, long most, long otherwise) {
        try {
            return given.containsKey(key)
                    ? Math.clamp(Long.parseLong(given.get(key).strip(), radix), least, most)
                    : otherwise;
        } catch (NumberFormatException e) {
            return otherwise;
        }
    }
}
