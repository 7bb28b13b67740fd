package io.verbena.bench.program;

import java.util.Locale;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Solves Poisson's equation on a cube by conjugate gradients: {@code ConjugateGradient SIDE}. The matrix is stored as
 * compressed sparse rows, and each rank owns a slab of planes. The right side is made from a known solution, which the
 * answer must match. The twin is {@code bench/c/cg.c}.
 */
public final class ConjugateGradient {
    private static final double TOLERANCE = 1e-12;
    private static final double GREATEST_ERROR = 1e-7;
    private static final int MOST_ITERATIONS = 10_000;
    private static final int STENCIL = 7;

    private final Comm world = MPI.COMM_WORLD;
    private final int side;
    private final int plane;
    private final int firstPlane;
    private final int below;
    private final int above;
    /** A vector has a plane of the neighbour's before this rank's elements, and another from here on. */
    private final int end;

    private final int[] starts;
    private final int[] columns;
    private final double[] entries;
    private int stored;

    private ConjugateGradient(int side) throws MPIException {
        int rank = world.getRank();
        int ranks = world.getSize();
        this.side = side;
        plane = side * side;
        firstPlane = side * rank / ranks;
        below = rank > 0 ? rank - 1 : MPI.PROC_NULL;
        above = rank < ranks - 1 ? rank + 1 : MPI.PROC_NULL;
        end = (side * (rank + 1) / ranks - firstPlane + 1) * plane;
        starts = new int[end + 1];
        columns = new int[STENCIL * (end - plane)];
        entries = new double[columns.length];
        for (int row = plane; row < end; row++) {
            assemble(row);
        }
    }

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        new ConjugateGradient(Integer.parseInt(args[0])).solve();
        MPI.Finalize();
    }

    private void assemble(int row) {
        int x = row % side;
        int y = row / side % side;
        int z = firstPlane + row / plane - 1;
        store(z > 0, row - plane, -1);
        store(y > 0, row - side, -1);
        store(x > 0, row - 1, -1);
        store(true, row, 6);
        store(x < side - 1, row + 1, -1);
        store(y < side - 1, row + side, -1);
        store(z < side - 1, row + plane, -1);
        starts[row + 1] = stored;
    }

    private void store(boolean inside, int column, double entry) {
        if (inside) {
            columns[stored] = column;
            entries[stored++] = entry;
        }
    }

    private double solution(int row) {
        return ((long) (firstPlane - 1) * plane + row) * 7919 % 1009 / 1009.0;
    }

    private void solve() throws MPIException {
        double[] x = new double[end + plane];
        double[] residual = new double[x.length];
        double[] direction = new double[x.length];
        double[] product = new double[x.length];
        for (int row = plane; row < end; row++) {
            direction[row] = solution(row);
        }
        multiply(direction, residual);
        System.arraycopy(residual, 0, direction, 0, x.length);
        double squares = dot(residual, residual);
        double goal = squares * TOLERANCE * TOLERANCE;
        int iterations = 0;
        for (; squares > goal && iterations < MOST_ITERATIONS; iterations++) {
            multiply(direction, product);
            double step = squares / dot(direction, product);
            combine(x, x, step, direction);
            combine(residual, residual, -step, product);
            double before = squares;
            squares = dot(residual, residual);
            combine(direction, residual, squares / before, direction);
        }
        check(x, iterations);
    }

    private void multiply(double[] vector, double[] product) throws MPIException {
        shift(vector, plane, below, end, above);
        shift(vector, end - plane, above, 0, below);
        for (int first = plane; first < end; first += side) {
            multiplyRows(vector, product, first, first + side);
        }
    }

    private void shift(double[] vector, int sent, int to, int received, int from) throws MPIException {
        world.sendRecv(
                MPI.slice(vector, sent),
                plane,
                MPI.DOUBLE,
                to,
                0,
                MPI.slice(vector, received),
                plane,
                MPI.DOUBLE,
                from,
                0);
    }

    private void multiplyRows(double[] vector, double[] product, int from, int to) {
        for (int row = from; row < to; row++) {
            double sum = 0;
            for (int at = starts[row]; at < starts[row + 1]; at++) {
                sum += entries[at] * vector[columns[at]];
            }
            product[row] = sum;
        }
    }

    private double dot(double[] a, double[] b) throws MPIException {
        double[] sum = {localDot(a, b)};
        world.allReduce(sum, 1, MPI.DOUBLE, MPI.SUM);
        return sum[0];
    }

    private double localDot(double[] a, double[] b) {
        double sum = 0;
        for (int i = plane; i < end; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }

    private void combine(double[] result, double[] a, double factor, double[] b) {
        for (int i = plane; i < end; i++) {
            result[i] = a[i] + factor * b[i];
        }
    }

    private void check(double[] x, int iterations) throws MPIException {
        double[] error = {0};
        for (int row = plane; row < end; row++) {
            error[0] = Math.max(error[0], Math.abs(x[row] - solution(row)));
        }
        world.allReduce(error, 1, MPI.DOUBLE, MPI.MAX);
        if (Double.isNaN(error[0]) || error[0] > GREATEST_ERROR) {
            throw new IllegalStateException("the solution is out by " + error[0]);
        }
        if (world.getRank() == 0) {
            System.out.printf(Locale.ROOT, "Answer: %d iterations, error %.0e%n", iterations, error[0]);
        }
    }
}
