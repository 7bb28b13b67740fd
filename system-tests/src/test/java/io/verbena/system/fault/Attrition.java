package io.verbena.system.fault;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/**
 * Random calls with checked results, while ranks get SIGKILL at random moments. Takes a seed, the number of victims, and the
 * seconds within which they die.
 */
public final class Attrition {
    private static final int[] COUNTS = {1, 100, 5_000, 300_000};
    private static final List<Integer> LOSSES =
            List.of(MPI.ERR_PROC_FAILED, MPI.ERR_PROC_FAILED_PENDING, MPI.ERR_REVOKED);

    private Intracomm comm = MPI.COMM_WORLD;

    /** Of everything that the survivors must see alike. */
    private long history;

    private Attrition() {}

    public static void main(String[] args) throws MPIException, IOException {
        MPI.Init(args);
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        Random random = new Random(Long.parseLong(args[0]));
        int size = MPI.COMM_WORLD.getSize();
        int victims = Integer.parseInt(args[1]);
        List<Integer> ranks = new ArrayList<>(IntStream.range(0, size).boxed().toList());
        Collections.shuffle(ranks, random);
        double delay = 0;
        for (int victim : ranks.subList(0, victims)) {
            // Every other victim dies while the survivors deal with the one before.
            delay += random.nextDouble(random.nextBoolean() ? 0.1 : 1) * Double.parseDouble(args[2]) / victims;
            if (victim == MPI.COMM_WORLD.getRank()) {
                String script = String.format(Locale.ROOT, "sleep %.3f; kill -9 $PPID", delay);
                new ProcessBuilder("sh", "-c", script).start();
            }
        }
        new Attrition().run(random.nextLong(), size - victims);
        MPI.Finalize();
    }

    /** Whether mpirun has named this many ranks, and each of them for the signal. */
    public static boolean lostOnlyItsVictims(String errors, int victims) {
        List<String> losses =
                errors.lines().filter(line -> line.startsWith("mpirun:")).toList();
        return losses.size() == victims && losses.stream().allMatch(line -> line.contains("signal 9"));
    }

    private void run(long seed, int survivors) throws MPIException {
        for (int round = 0, calm = 0; calm < 10; round++) {
            Random random = new Random(seed + round * 0x9E3779B97F4A7C15L);
            int[] flag = {~(2 << comm.getRank())};
            try {
                for (int calls = random.nextInt(4); calls > 0; calls--) {
                    call(random, round);
                }
            } catch (MPIException e) {
                require(LOSSES.contains(e.getErrorClass()), e);
                require(comm.getSize() > survivors, e);
                comm.revoke();
                flag[0] &= ~1;
            }
            boolean whole = agree(flag);
            history = history * 31 + (whole ? flag[0] : ~flag[0]);
            if (!whole || (flag[0] & 1) == 0 || random.nextInt(4) == 0) {
                Intracomm old = comm;
                comm = old.shrink();
                if (!old.equals(MPI.COMM_WORLD)) {
                    old.free();
                }
                history = history * 31 + comm.getSize();
            }
            calm += comm.getSize() == survivors ? 1 : 0;
        }
        long[] histories = new long[survivors];
        comm.allGather(new long[] {history}, 1, MPI.LONG, histories, 1, MPI.LONG);
        require(Arrays.stream(histories).allMatch(other -> other == history), "the survivors saw different things");
        System.out.println("survived");
    }

    private boolean agree(int[] flag) throws MPIException {
        try {
            comm.iAgree(flag).waitFor();
            require(flag[0] >> 1 == -1 << comm.getSize(), "a flag was left out");
            return true;
        } catch (MPIException e) {
            require(e.getErrorClass() == MPI.ERR_PROC_FAILED && comm.getFailed().getSize() > 0, e);
            return false;
        }
    }

    private void call(Random random, int round) throws MPIException {
        int size = comm.getSize();
        int rank = comm.getRank();
        int count = COUNTS[random.nextInt(COUNTS.length)];
        int root = random.nextInt(size);
        int[] mine = filled(count, round + rank);
        int[] got = new int[count];
        int left = (rank + size - 1) % size;
        switch (random.nextInt(10)) {
            case 0 -> {
                comm.allReduce(mine, got, count, MPI.INT, MPI.SUM);
                check(got, size * round + size * (size - 1) / 2);
            }
            case 1 -> {
                comm.bcast(mine, count, MPI.INT, root);
                check(mine, round + root);
            }
            case 2 -> {
                int each = Math.max(1, count / size);
                int[] all = new int[each * size];
                comm.allToAll(filled(all.length, round + rank), each, MPI.INT, all, each, MPI.INT);
                IntStream.range(0, size)
                        .forEach(i -> check(Arrays.copyOfRange(all, i * each, (i + 1) * each), round + i));
            }
            case 3 -> {
                comm.sendRecv(mine, count, MPI.INT, (rank + 1) % size, 0, got, count, MPI.INT, left, 0);
                check(got, round + left);
            }
            case 4 -> {
                if (rank != root) {
                    comm.send(mine, count, MPI.INT, root, 1);
                }
                for (int i = 1; rank == root && i < size; i++) {
                    Status status = comm.recv(got, count, MPI.INT, MPI.ANY_SOURCE, 1);
                    check(got, round + status.getSource());
                }
                comm.barrier();
            }
            case 5 -> {
                for (Request request : List.of(comm.iAllReduce(mine, got, count, MPI.INT, MPI.MAX), comm.iBarrier())) {
                    request.waitFor();
                }
                check(got, round + size - 1);
            }
            case 6 -> {
                comm.iSendRecvReplace(mine, count, MPI.INT, (rank + 1) % size, 2, left, 2)
                        .waitFor();
                check(mine, round + left);
            }
            case 7 -> {
                Prequest sum = comm.allReduceInit(mine, got, count, MPI.INT, MPI.SUM, MPI.INFO_NULL);
                for (int i = 0; i < 5; i++) {
                    Arrays.fill(mine, round + i);
                    sum.start();
                    sum.waitFor();
                    check(got, size * (round + i));
                }
                sum.free();
            }
            case 8 -> {
                Prequest[] ends = {
                    comm.psendInit(mine, count, 1, MPI.INT, (rank + 1) % size, 3, MPI.INFO_NULL),
                    comm.precvInit(got, 1, count, MPI.INT, left, 3, MPI.INFO_NULL)
                };
                Prequest.startAll(ends);
                ends[0].preadyRange(0, count - 1);
                for (Prequest end : ends) {
                    end.waitFor();
                    end.free();
                }
                check(got, round + left);
            }
            default -> comm.split(rank % 2, 0).free();
        }
    }

    private static int[] filled(int count, int value) {
        int[] values = new int[count];
        Arrays.fill(values, value);
        return values;
    }

    private static void check(int[] values, int expected) {
        require(Arrays.equals(values, filled(values.length, expected)), "a call succeeded with wrong data");
    }

    /** AssertJ would take too long to load in the RDMA guest. */
    private static void require(boolean holds, Object otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }
}
