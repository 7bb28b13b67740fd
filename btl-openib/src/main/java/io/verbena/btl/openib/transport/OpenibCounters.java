package io.verbena.btl.openib.transport;

import io.verbena.mca.PerfVariables;

/** What the transport has done, for MPI_T. */
final class OpenibCounters {
    long connections;
    long sends;
    long inlineFrames;
    long ringFrames;
    long rings;
    long refusals;
    long creditWrites;
    long putBytes;
    long getBytes;
    long atomics;
    long sharedQueueGrowths;
    long pathsLost;
    long pathsRegained;
    long coalesced;
    long resent;
    long duplicates;

    void publish(PerfVariables variables) {
        variables.add("btl_openib_connections", "Paths that have been connected.", () -> connections);
        variables.add("btl_openib_sends", "Fragments sent to a receive queue.", () -> sends);
        variables.add(
                "btl_openib_inline_sends", "Fragments that travelled inside their work request.", () -> inlineFrames);
        variables.add("btl_openib_eager_rdma_sends", "Fragments written into a peer's ring.", () -> ringFrames);
        variables.add("btl_openib_eager_rdma_rings", "Rings that peers have been given.", () -> rings);
        variables.add(
                "btl_openib_refused_sends",
                "Offers refused for want of a credit, a buffer or room in a send queue.",
                () -> refusals);
        variables.add(
                "btl_openib_credit_writes", "Times that credits were returned by themselves.", () -> creditWrites);
        variables.add("btl_openib_put_bytes", "Bytes written by RDMA from users' buffers.", () -> putBytes);
        variables.add("btl_openib_get_bytes", "Bytes read by RDMA.", () -> getBytes);
        variables.add("btl_openib_atomics", "Atomic operations started.", () -> atomics);
        variables.add(
                "btl_openib_srq_growths",
                "Times that a shared receive queue ran low and was given more buffers.",
                () -> sharedQueueGrowths);
        variables.add("btl_openib_paths_lost", "Paths that were in use and failed.", () -> pathsLost);
        variables.add(
                "btl_openib_paths_regained", "Paths that had failed, and were connected again.", () -> pathsRegained);
        variables.add("btl_openib_coalesced", "Fragments that were gathered to be sent with others.", () -> coalesced);
        variables.add("btl_openib_resent", "Fragments sent again after their path had failed.", () -> resent);
        variables.add(
                "btl_openib_duplicates",
                "Resent fragments that had arrived already, and were dropped.",
                () -> duplicates);
    }
}
