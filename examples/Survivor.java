import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Lets heat spread along a rod, and reaches the same answer if ranks die. Run it with {@code mpirun --with-ft ulfm}. Takes pairs
 * of a rank and the step at which that rank is to die.
 *
 * <p>Every few steps each rank keeps a copy of its cells, and gives one to its right neighbour. After a loss the survivors
 * share the rod out anew from those copies. Only two neighbours that die together are too many.
 */
public class Survivor {
    private static final int CELLS = 1200;
    private static final int STEPS = 2000;
    private static final int STEPS_PER_CHECKPOINT = 100;

    /** The cells of one rank and of its left neighbour, from these places on. */
    private record Checkpoint(int step, int start, double[] own, int leftStart, double[] left) {}

    private Intracomm comm;
    private Checkpoint saved;
    private double[] cells;
    private int step;

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        int fatalStep = -1;
        for (int i = 0; i + 1 < args.length; i += 2) {
            fatalStep = Integer.parseInt(args[i]) == MPI.COMM_WORLD.getRank() ? Integer.parseInt(args[i + 1]) : fatalStep;
        }
        new Survivor().run(fatalStep);
        MPI.Finalize();
    }

    private void run(int fatalStep) throws MPIException {
        double[] cold = new double[CELLS];
        cold[CELLS / 2] = 1e6;
        saved = new Checkpoint(0, 0, cold, 0, new double[0]);
        comm = MPI.COMM_WORLD;
        double[] rod = null;
        boolean restored = false;
        while (true) {
            Checkpoint next = null;
            try {
                if (!restored || step == STEPS) {
                    rod = wholeRod();
                    cells = Arrays.copyOfRange(rod, startOf(comm.getRank()), startOf(comm.getRank() + 1));
                    step = saved.step;
                } else {
                    for (int i = 0; i < STEPS_PER_CHECKPOINT; i++) {
                        if (step == fatalStep) {
                            Runtime.getRuntime().halt(9);
                        }
                        advance();
                    }
                }
                next = exchangeCopies();
            } catch (MPIException e) {
                requireLoss(e);
                // Other ranks may be waiting for this one, which has given up.
                comm.revoke();
            }
            restored = allSucceeded(next != null);
            if (!restored) {
                comm = comm.shrink();
            } else if (saved.step < STEPS) {
                saved = next;
            } else {
                break;
            }
        }
        if (comm.getRank() == 0) {
            System.out.printf("The middle is at %.6f, with checksum %x, on %d ranks%n", rod[CELLS / 2], Arrays.hashCode(rod), comm.getSize());
        }
    }

    /** Every survivor gets the same answer, so a new checkpoint replaces the old on all of them or on none. */
    private boolean allSucceeded(boolean here) throws MPIException {
        try {
            return comm.agree(here ? 1 : 0) == 1;
        } catch (MPIException e) {
            requireLoss(e);
            return false;
        }
    }

    private static void requireLoss(MPIException e) throws MPIException {
        if (e.getErrorClass() != MPI.ERR_PROC_FAILED && e.getErrorClass() != MPI.ERR_REVOKED) {
            throw e;
        }
    }

    private int startOf(int rank) throws MPIException {
        return CELLS * rank / comm.getSize();
    }

    private void advance() throws MPIException {
        int rank = comm.getRank();
        int left = rank == 0 ? MPI.PROC_NULL : rank - 1;
        int right = rank == comm.getSize() - 1 ? MPI.PROC_NULL : rank + 1;
        int count = cells.length;
        double[] before = {0};
        double[] after = {0};
        comm.sendRecv(new double[] {cells[count - 1]}, 1, MPI.DOUBLE, right, 0, before, 1, MPI.DOUBLE, left, 0);
        comm.sendRecv(new double[] {cells[0]}, 1, MPI.DOUBLE, left, 0, after, 1, MPI.DOUBLE, right, 0);
        double[] next = new double[count];
        for (int i = 0; i < count; i++) {
            next[i] = 0.5 * cells[i] + 0.25 * ((i == 0 ? before[0] : cells[i - 1]) + (i == count - 1 ? after[0] : cells[i + 1]));
        }
        cells = next;
        step++;
    }

    private Checkpoint exchangeCopies() throws MPIException {
        int rank = comm.getRank();
        int size = comm.getSize();
        int left = (rank + size - 1) % size;
        double[] theirs = new double[startOf(left + 1) - startOf(left)];
        comm.sendRecv(cells, cells.length, MPI.DOUBLE, (rank + 1) % size, 1, theirs, theirs.length, MPI.DOUBLE, left, 1);
        return new Checkpoint(step, startOf(rank), cells, startOf(left), theirs);
    }

    /** A real solver would move only the cells that change hands. */
    private double[] wholeRod() throws MPIException {
        double[] rod = new double[CELLS];
        Arrays.fill(rod, -1);
        System.arraycopy(saved.own, 0, rod, saved.start, saved.own.length);
        System.arraycopy(saved.left, 0, rod, saved.leftStart, saved.left.length);
        comm.allReduce(rod, CELLS, MPI.DOUBLE, MPI.MAX);
        if (Arrays.stream(rod).anyMatch(cell -> cell < 0)) {
            System.err.println("Two neighbours have died, and some cells with them.");
            comm.abort(1);
        }
        return rod;
    }
}
