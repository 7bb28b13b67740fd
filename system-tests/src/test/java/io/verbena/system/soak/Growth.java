package io.verbena.system.soak;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import mpi.MPIException;

/** A rank's readings over a run. The first quarter is warm-up; a leak raises the lowest reading from the second to the last. */
public final class Growth {
    private final List<Map<Gauge, Long>> readings = new ArrayList<>();

    /** Collects garbage, and reads every gauge. */
    public void sample() throws MPIException {
        System.gc();
        Map<Gauge, Long> reading = new EnumMap<>(Gauge.class);
        for (Gauge gauge : Gauge.values()) {
            reading.put(gauge, gauge.read());
        }
        readings.add(reading);
    }

    /** The gauges that have risen by more than their allowance. */
    public List<Gauge> leaks() {
        return Arrays.stream(Gauge.values())
                .filter(gauge -> lowest(gauge, 3) - lowest(gauge, 1) > gauge.allowance)
                .toList();
    }

    private long lowest(Gauge gauge, int quarter) {
        int start = readings.size() * quarter / 4;
        return readings.subList(start, Math.max(start + 1, readings.size() * (quarter + 1) / 4)).stream()
                .mapToLong(reading -> reading.get(gauge))
                .min()
                .orElseThrow();
    }

    @Override
    public String toString() {
        List<String> parts = new ArrayList<>();
        for (Gauge gauge : Gauge.values()) {
            parts.add(gauge.label() + " " + lowest(gauge, 1) + " -> " + lowest(gauge, 3));
        }
        return String.join(", ", parts);
    }
}
