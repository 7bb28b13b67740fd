package io.verbena.bench;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Where the cold programs run: one table of {@link Cold}. */
enum ColdSetting {
    SM("Shared memory", 2, "", "--bind-to none --mca pml ob1 --mca btl self,vader", 5, 2, 1, 0.6),
    BOUND(
            "Shared memory, --bind-to core",
            2,
            "--bind-to core",
            "--bind-to core --mca pml ob1 --mca btl self,vader",
            5,
            2,
            1,
            0.6),
    UCX(
            "UCX on shared memory",
            2,
            "--mca pml ucx -x UCX_NET_DEVICES=lo",
            "--bind-to none " + Suites.OPEN_MPI_UCX + " -x UCX_ERROR_SIGNALS=",
            5,
            2,
            1,
            0.6),
    TCP(
            "TCP on loopback",
            2,
            "--mca btl self,tcp",
            "--bind-to none --mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo",
            2,
            1.25,
            1),
    CROWDED(
            "Eight ranks on this host",
            8,
            "",
            "--bind-to none --mca pml ob1 --mca btl self,vader --mca mpi_yield_when_idle 1",
            2,
            1.25,
            1);

    final String title;
    final int ranks;
    final String ourFlags;
    final String openMpiFlags;

    /** For the first 1,000 steps and each power of ten after it, our time over that of Open MPI's Java bindings. */
    @SuppressWarnings("ImmutableEnumChecker") // Nobody changes it.
    final List<Double> targets;

    ColdSetting(String title, int ranks, String ourFlags, String openMpiFlags, double... targets) {
        this.title = title;
        this.ranks = ranks;
        this.ourFlags = ourFlags;
        this.openMpiFlags = openMpiFlags;
        this.targets = Arrays.stream(targets).boxed().toList();
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The steps after which the column with this index is taken. */
    static int stepsAt(int column) {
        return (int) Math.pow(10, 3 + column);
    }
}
