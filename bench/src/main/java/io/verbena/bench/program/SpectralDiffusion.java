package io.verbena.bench.program;

import java.util.Locale;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Diffusion in a periodic cube by 3-D FFTs: {@code SpectralDiffusion SIDE STEPS}. A step transforms the field, damps
 * each wave and transforms it back. Each rank owns a slab, so a transform has one all-to-all. The field starts as a few
 * waves, whose decay is known, and the answer must match that. The twin is {@code bench/c/fft.c}.
 */
public final class SpectralDiffusion {
    private static final double DIFFUSIVITY = 1e-4;
    private static final double GREATEST_ERROR = 1e-10;
    private static final int AXES = 3;

    private final Comm world = MPI.COMM_WORLD;
    private final int side;
    private final int planes;
    private final int firstPlane;
    /** Row after row, each as its real parts and then its imaginary ones. */
    private final double[] field;

    private final double[] sent;
    private final double[] received;
    private final double[] damping;
    private final FourierPlane plane;
    private final FourierPlane transposed;

    private SpectralDiffusion(int side) throws MPIException {
        if (Integer.bitCount(side) != 1 || side < 32 || side % world.getSize() != 0) {
            throw new IllegalArgumentException(
                    "the side must be a power of two from 32 on, and a multiple of the ranks");
        }
        this.side = side;
        planes = side / world.getSize();
        firstPlane = planes * world.getRank();
        field = new double[2 * planes * side * side];
        sent = new double[field.length];
        received = new double[field.length];
        plane = new FourierPlane(side);
        transposed = new FourierPlane(side);
        damping = new double[side];
        for (int i = 0; i < side; i++) {
            int wave = Math.min(i, side - i);
            damping[i] = Math.exp(-DIFFUSIVITY * wave * wave) / side;
        }
    }

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        new SpectralDiffusion(Integer.parseInt(args[0])).solve(Integer.parseInt(args[1]));
        MPI.Finalize();
    }

    private void solve(int steps) throws MPIException {
        exact(0, field);
        for (int step = 0; step < steps; step++) {
            transform(-1);
            for (int row = 0; row < planes * side; row++) {
                damp(2 * side * row, damping[firstPlane + row / side] * damping[row % side]);
            }
            transform(1);
        }
        check(steps);
    }

    /** Leaves the axes (0, 1, 2) in the order (2, 0, 1). */
    private void transform(int sign) throws MPIException {
        for (int own = 0; own < planes; own++) {
            transformPlane(own, sign);
        }
        int block = 2 * planes * planes * side;
        world.allToAll(sent, block, MPI.DOUBLE, received, block, MPI.DOUBLE);
        for (int own = 0; own < planes; own++) {
            transformAcrossPlanes(own, sign);
        }
    }

    private void transformPlane(int own, int sign) {
        for (int row = 0; row < side; row++) {
            plane.load(row, field, place(own, row));
        }
        plane.transform(sign);
        for (int row = 0; row < side; row++) {
            transposed.loadColumn(row, plane);
        }
        transposed.transform(sign);
        for (int row = 0; row < side; row++) {
            transposed.store(row, sent, 2 * side * (row * planes + own));
        }
    }

    private void transformAcrossPlanes(int own, int sign) {
        for (int row = 0; row < side; row++) {
            plane.load(row, received, 2 * side * ((row / planes * planes + own) * planes + row % planes));
        }
        plane.transform(sign);
        for (int row = 0; row < side; row++) {
            plane.store(row, field, place(own, row));
        }
    }

    private int place(int own, int row) {
        return 2 * side * (own * side + row);
    }

    private void damp(int at, double factor) {
        for (int i = 0; i < side; i++) {
            double both = factor * damping[i];
            field[at + i] *= both;
            field[at + side + i] *= both;
        }
    }

    /** The field after so many steps, each of which has turned the axes twice. */
    private void exact(int steps, double[] into) {
        double[][] along = new double[AXES][side];
        for (int axis = 0; axis < AXES; axis++) {
            for (int i = 0; i < side; i++) {
                along[(axis + 2 * steps) % AXES][i] = wave(axis + 1, i, steps) + wave(3 * axis + 7, i, steps);
            }
        }
        for (int row = 0; row < planes * side; row++) {
            fillRow(into, 2 * side * row, along[0][firstPlane + row / side] * along[1][row % side], along[2]);
        }
    }

    private void fillRow(double[] into, int at, double factor, double[] along) {
        for (int i = 0; i < side; i++) {
            into[at + i] = factor * along[i];
            into[at + side + i] = -0.5 * factor * along[i];
        }
    }

    private double wave(int number, int i, int steps) {
        return Math.exp(-DIFFUSIVITY * number * number * steps) * Math.sin(2 * Math.PI * number * i / side + 1);
    }

    private void check(int steps) throws MPIException {
        exact(steps, sent);
        double[] error = {0};
        for (int row = 0; row < planes * side; row++) {
            error[0] = Math.max(error[0], errorOfRow(2 * side * row));
        }
        world.allReduce(error, 1, MPI.DOUBLE, MPI.MAX);
        if (Double.isNaN(error[0]) || error[0] > GREATEST_ERROR) {
            throw new IllegalStateException("the field is out by " + error[0]);
        }
        if (world.getRank() == 0) {
            System.out.printf(Locale.ROOT, "The field is right to within %.0e%n", error[0]);
        }
    }

    private double errorOfRow(int at) {
        double error = 0;
        for (int i = at; i < at + 2 * side; i++) {
            error = Math.max(error, Math.abs(field[i] - sent[i]));
        }
        return error;
    }
}
