package io.verbena.runtime.io;

import java.util.Map;

/** What a file's hints and the parameters say. A hint that makes no sense is passed over, as the standard allows. */
record Hints(long bufferSize, int aggregators, boolean aggregatesReads, boolean aggregatesWrites, int permissions) {
    static final String REWRITE_GAPS = "romio_ds_write";

    private static final int EVERYONE_READS_AND_WRITES = 0x1b6;
    private static final int ALL_PERMISSIONS = 0x1ff;

    static Hints of(IoRuntime runtime, Map<String, String> given) {
        boolean aggregates = runtime.aggregates && !says(given, "collective_buffering", "false");
        return new Hints(
                number(
                        given,
                        "cb_buffer_size",
                        10,
                        IoDeclarations.SMALLEST_BUFFER,
                        IoDeclarations.LARGEST_BUFFER,
                        runtime.settings.get(IoDeclarations.BUFFER_SIZE)),
                (int) number(
                        given, "cb_nodes", 10, 1, Integer.MAX_VALUE, runtime.settings.get(IoDeclarations.AGGREGATORS)),
                aggregates && !says(given, "romio_cb_read", "disable"),
                aggregates && !says(given, "romio_cb_write", "disable"),
                (int) number(given, "file_perm", 8, 0, ALL_PERMISSIONS, EVERYONE_READS_AND_WRITES));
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
