package io.verbena.platform.report;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * Where a rank's time and bytes went.
 *
 * @param elapsedNanos from the end of Init
 * @param mpiNanos of those, the time in which some thread was in MPI
 * @param calls time by the name of the call
 * @param sizes messages sent, where entry i counts those whose size in bytes has i bits
 */
public record RankProfile(
        String host, long elapsedNanos, long mpiNanos, Map<String, Long> calls, List<Long> sizes, List<Flow> flows)
        implements RankReport {
    /** What was sent to one process: a rank of the same job, or else {@link RankState#NO_PEER}. */
    public record Flow(int peer, String transport, long messages, long bytes) implements Serializable {}
}
