package io.verbena.bench.network;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** A rank of the check. Each line of its input lists pairs of ranks, and it meets its partner if it has one. */
public final class PairRank {
    static final String READY = "ready";

    /** The step that it is in, told only when that changes. */
    static final String STEP = "step";

    static final String WRONG = "wrong";

    /** The seconds that a short message takes, and the bytes a second that it sends. */
    static final String DONE = "done";

    private static final long TELL_EVERY_NANOS = 500_000_000;

    private volatile String step = "";

    private PairRank() {}

    /** The argument lists the sizes, in ascending order. */
    public static void main(String[] args) throws IOException, MPIException {
        MPI.Init(args);
        new PairRank()
                .serve(Stream.of(args[0].split(",", -1))
                        .mapToInt(Integer::parseInt)
                        .toArray());
        MPI.Finalize();
    }

    private void serve(int[] sizes) throws IOException, MPIException {
        Intracomm world = MPI.COMM_WORLD;
        PairTrial trial = new PairTrial(sizes, next -> step = next);
        Thread.ofPlatform().daemon().start(this::tellSteps);
        RankLine.print(READY, "");
        BufferedReader rounds = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String round; (round = rounds.readLine()) != null; ) {
            List<String> ranks = List.of(round.split(" ", -1));
            int seat = ranks.indexOf(Integer.toString(world.getRank()));
            if (seat >= 0) {
                step = "connecting";
                int[] both = {Integer.parseInt(ranks.get(seat & ~1)), Integer.parseInt(ranks.get(seat | 1))};
                try (Group all = world.getGroup();
                        Group two = all.incl(both);
                        Intracomm pair = world.createGroup(two, 0)) {
                    trial.run(pair);
                }
                step = "";
            }
        }
    }

    /** From a thread of its own, so that the last line names the very step that hangs. */
    private void tellSteps() {
        for (String told = ""; ; LockSupport.parkNanos(TELL_EVERY_NANOS)) {
            String now = step;
            if (!now.equals(told) && !now.isEmpty()) {
                RankLine.print(STEP, now);
            }
            told = now;
        }
    }
}
