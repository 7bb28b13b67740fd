package io.verbena.bench;

import java.util.List;
import java.util.stream.Stream;

/** One table: rows, each run by every contestant. Ratios are to the fastest peer in the row. */
record Suite(
        String name,
        String title,
        int ranks,
        Workload workload,
        List<Contestant> ours,
        List<Contestant> peers,
        List<Row> rows) {
    List<Contestant> contestants() {
        return Stream.concat(ours.stream(), peers.stream()).toList();
    }

    Suite withInstalledPeers() {
        return new Suite(
                name,
                title,
                ranks,
                workload,
                ours,
                peers.stream()
                        .filter(peer -> Jobs.has(peer.mpi() == Contestant.Mpi.MPICH ? "mpich" : "openmpi"))
                        .toList(),
                rows);
    }
}
