package io.verbena.runtime.osc;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The standard's hints on windows. One that makes no sense is passed over, as the standard allows. */
public final class WindowHints {
    static final String NO_LOCKS = "no_locks";
    static final String NONCONTIGUOUS = "alloc_shared_noncontig";

    private static final String ALIGNMENT = "mpi_minimum_memory_alignment";
    private static final long WIDEST_ALIGNMENT = 1 << 30;

    private WindowHints() {}

    /** Adds hints to those of a window that exists, but not those that count only when it is made. */
    public static void addLater(Map<String, String> hints, Map<String, String> more) {
        more.forEach((key, value) -> {
            if (!List.of(NO_LOCKS, NONCONTIGUOUS, ALIGNMENT).contains(key)) {
                hints.put(key, value);
            }
        });
    }

    /** The hints that were given, followed by the defaults of the others. */
    public static Map<String, String> withDefaults(Map<String, String> hints, Window.Flavor flavor) {
        Map<String, String> all = new LinkedHashMap<>(hints);
        all.putIfAbsent(NO_LOCKS, "false");
        all.putIfAbsent("accumulate_ordering", "rar,raw,war,waw");
        all.putIfAbsent("accumulate_ops", "same_op_no_op");
        all.putIfAbsent("mpi_accumulate_granularity", "0");
        all.putIfAbsent("same_size", "false");
        all.putIfAbsent("same_disp_unit", "false");
        if (flavor == Window.Flavor.SHARED) {
            all.putIfAbsent(NONCONTIGUOUS, "false");
        }
        if (alignment(hints) == 0) {
            all.remove(ALIGNMENT);
        }
        return all;
    }

    static boolean isSet(Map<String, String> hints, String key) {
        return Boolean.parseBoolean(hints.getOrDefault(key, "").strip());
    }

    /** A power of two, or 0 if none is asked for. */
    static long alignment(Map<String, String> hints) {
        try {
            long bytes = Long.parseLong(hints.getOrDefault(ALIGNMENT, "0").strip());
            return bytes > 0 && bytes <= WIDEST_ALIGNMENT && Long.bitCount(bytes) == 1 ? bytes : 0;
        } catch (NumberFormatException e) {
            return 0;
        }
    }
}
