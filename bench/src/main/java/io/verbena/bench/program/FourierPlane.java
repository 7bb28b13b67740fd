package io.verbena.bench.program;

/** A square of complex numbers whose columns are transformed together, so that each butterfly runs along two rows. */
final class FourierPlane {
    /** Keeps rows from falling into the same cache sets. With an array's header, a row then fills whole cache lines. */
    private static final int PADDING = 6;

    private final int side;
    private final double[][] real;
    private final double[][] imaginary;
    private final double[] cosines;
    private final double[] sines;
    private final int[] reversed;

    /** The side is a power of two. */
    FourierPlane(int side) {
        this.side = side;
        real = new double[side][side + PADDING];
        imaginary = new double[side][side + PADDING];
        cosines = new double[side];
        sines = new double[side];
        reversed = new int[side];
        for (int i = 0; i < side; i++) {
            cosines[i] = Math.cos(2 * Math.PI * i / side);
            sines[i] = Math.sin(2 * Math.PI * i / side);
            reversed[i] = Integer.reverse(i) >>> (Integer.numberOfLeadingZeros(side) + 1);
        }
    }

    /** Takes a row, as its real parts and then its imaginary ones, to where {@link #transform} needs it. */
    void load(int row, double[] from, int at) {
        System.arraycopy(from, at, real[reversed[row]], 0, side);
        System.arraycopy(from, at + side, imaginary[reversed[row]], 0, side);
    }

    /** Takes another plane's column as a row. */
    void loadColumn(int row, FourierPlane other) {
        gather(other.real, row, real[reversed[row]]);
        gather(other.imaginary, row, imaginary[reversed[row]]);
    }

    private void gather(double[][] from, int column, double[] to) {
        for (int i = 0; i < side; i++) {
            to[i] = from[i][column];
        }
    }

    void store(int row, double[] to, int at) {
        System.arraycopy(real[row], 0, to, at, side);
        System.arraycopy(imaginary[row], 0, to, at + side, side);
    }

    /** Transforms every column, with this sign in the exponent and no scaling. */
    void transform(int sign) {
        for (int half = 1; half < side; half *= 2) {
            for (int first = 0; first < side; first += 2 * half) {
                for (int k = 0; k < half; k++) {
                    int turn = k * (side / (2 * half));
                    int a = first + k;
                    butterflies(
                            real[a],
                            imaginary[a],
                            real[a + half],
                            imaginary[a + half],
                            cosines[turn],
                            sign * sines[turn]);
                }
            }
        }
    }

    private void butterflies(
            double[] aReal, double[] aImaginary, double[] bReal, double[] bImaginary, double cos, double sin) {
        for (int i = 0; i < side; i++) {
            double x = aReal[i];
            double y = aImaginary[i];
            double u = cos * bReal[i] - sin * bImaginary[i];
            double v = cos * bImaginary[i] + sin * bReal[i];
            aReal[i] = x + u;
            aImaginary[i] = y + v;
            bReal[i] = x - u;
            bImaginary[i] = y - v;
        }
    }
}
