package io.verbena.bench;

import java.util.List;
import java.util.regex.Pattern;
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

    boolean isOnTwoCoresOfThisHost() {
        return ranks == 2
                && workload == Workload.KERNELS
                && !List.of(Suites.CLUSTER, CollectiveSuites.UCC).contains(name);
    }

    /** Without the peers that are not installed, and the rows in whose spec the pattern is not found. */
    Suite narrowed(Pattern specs) {
        return new Suite(
                name,
                title,
                ranks,
                workload,
                ours,
                peers.stream()
                        .filter(peer -> peer.isOurs() || Jobs.has(peer.debianName()))
                        .toList(),
                rows.stream().filter(row -> specs.matcher(row.spec()).find()).toList());
    }
}
