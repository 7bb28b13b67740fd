import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import javax.imageio.ImageIO;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Heat spreads from three hot discs through a square plate whose edges stay cold. Each rank owns a band of rows, and
 * swaps its first and last with its neighbours before every step. The answer is the same at any number of ranks.
 */
public class Heat {
    private static final String USAGE = "usage: Heat [--size CELLS] [--steps STEPS] [--png FILE]";
    private static final double DIFFUSIVITY = 0.24;
    private static final double HOT = 100;
    /** Centre and radius of each disc, as fractions of the plate. */
    private static final double[][] DISCS = {{0.3, 0.3, 0.15}, {0.7, 0.45, 0.1}, {0.45, 0.75, 0.07}};

    private final Comm world = MPI.COMM_WORLD;
    private final int size;
    private final int rank;
    private final int ranks;
    private final int rows;
    /** This rank's rows, with a border one cell wide: the halo above and below, and the cold edges. */
    private double[][] now;

    private double[][] next;

    /** The right neighbours of the cells in the row that is being worked on. */
    private final double[] right;

    private Heat(int size) throws MPIException {
        this.size = size;
        rank = world.getRank();
        ranks = world.getSize();
        rows = firstRow(rank + 1) - firstRow(rank);
        // With its header, such an array fills whole cache lines if the size is a multiple of 8.
        int room = size + 6;
        now = new double[rows + 2][room];
        next = new double[rows + 2][room];
        right = new double[room];
        for (int row = 1; row <= rows; row++) {
            for (int column = 1; column <= size; column++) {
                now[row][column] = initial((column - 0.5) / size, (firstRow(rank) + row - 0.5) / size);
            }
        }
    }

    public static void main(String[] args) throws MPIException, IOException {
        MPI.Init(args);
        int size = 512;
        int steps = 2000;
        Path png = null;
        for (int i = 0; i < args.length; i += 2) {
            String value = i + 1 < args.length ? args[i + 1] : refuse(args[i] + " needs a value");
            switch (args[i]) {
                case "--size" -> size = number(args[i], value);
                case "--steps" -> steps = number(args[i], value);
                case "--png" -> png = Path.of(value);
                default -> refuse("there is no option " + args[i]);
            }
        }
        if (size < MPI.COMM_WORLD.getSize()) {
            refuse("--size must be at least the number of ranks");
        }
        Heat heat = new Heat(size);
        heat.solve(steps);
        heat.report(png);
        MPI.Finalize();
    }

    private static int number(String option, String value) throws MPIException {
        return Integer.parseInt(value.matches("[0-9]{1,9}") ? value : refuse(option + " takes a number, not " + value));
    }

    /** Every rank finds the same mistake, so one says it and all leave. */
    private static String refuse(String mistake) throws MPIException {
        if (MPI.COMM_WORLD.getRank() == 0) {
            System.err.println("Heat: " + mistake + "\n" + USAGE);
        }
        MPI.Finalize();
        System.exit(2);
        throw new AssertionError();
    }

    private static double initial(double x, double y) {
        for (double[] disc : DISCS) {
            if ((x - disc[0]) * (x - disc[0]) + (y - disc[1]) * (y - disc[1]) < disc[2] * disc[2]) {
                return HOT;
            }
        }
        return 0;
    }

    private int firstRow(int ofRank) {
        return (int) ((long) size * ofRank / ranks);
    }

    private void solve(int steps) throws MPIException {
        world.barrier();
        double start = MPI.wtime();
        for (int step = 1; step <= steps; step++) {
            exchangeHalos();
            for (int row = 1; row <= rows; row++) {
                diffuse(now[row - 1], now[row], now[row + 1], next[row]);
            }
            double[][] old = now;
            now = next;
            next = old;
            if (step % Math.max(1, steps / 10) == 0) {
                double hottest = hottest();
                print("step %6d of %d: hottest cell %.6f%n", step, steps, hottest);
            }
        }
        print("Solved in %.3f s on %d ranks%n", MPI.wtime() - start, ranks);
    }

    private void exchangeHalos() throws MPIException {
        int above = rank > 0 ? rank - 1 : MPI.PROC_NULL;
        int below = rank < ranks - 1 ? rank + 1 : MPI.PROC_NULL;
        int width = size + 2;
        world.sendRecv(now[1], width, MPI.DOUBLE, above, 0, now[rows + 1], width, MPI.DOUBLE, below, 0);
        world.sendRecv(now[rows], width, MPI.DOUBLE, below, 1, now[0], width, MPI.DOUBLE, above, 1);
    }

    private void diffuse(double[] above, double[] row, double[] below, double[] result) {
        // The JIT vectorises the loop only if every array has the same index, since any two might be one.
        // So the row is copied, shifted each way. The left neighbours wait in the result, which spares the cache.
        System.arraycopy(row, 0, result, 1, size);
        System.arraycopy(row, 2, right, 1, size);
        for (int i = 1; i <= size; i++) {
            result[i] = row[i] + DIFFUSIVITY * (above[i] + below[i] + result[i] + right[i] - 4 * row[i]);
        }
    }

    private double hottest() throws MPIException {
        double[] hottest = {0};
        for (int row = 1; row <= rows; row++) {
            for (double cell : now[row]) {
                hottest[0] = Math.max(hottest[0], cell);
            }
        }
        world.allReduce(hottest, 1, MPI.DOUBLE, MPI.MAX);
        return hottest[0];
    }

    /** Rank 0 adds up the whole plate itself, so that the rounding does not depend on the bands. */
    private void report(Path png) throws MPIException, IOException {
        double[] band = new double[rows * size];
        for (int row = 0; row < rows; row++) {
            System.arraycopy(now[row + 1], 1, band, row * size, size);
        }
        int[] counts = new int[ranks];
        int[] starts = new int[ranks];
        for (int other = 0; other < ranks; other++) {
            starts[other] = firstRow(other) * size;
            counts[other] = firstRow(other + 1) * size - starts[other];
        }
        double[] plate = new double[rank == 0 ? size * size : 0];
        world.gatherv(band, band.length, MPI.DOUBLE, plate, counts, starts, MPI.DOUBLE, 0);
        double sum = 0;
        for (double cell : plate) {
            sum += cell;
        }
        print("Mean temperature %.12f%n", sum / plate.length);
        if (rank == 0 && png != null) {
            draw(plate, png);
        }
    }

    private void draw(double[] plate, Path png) throws IOException {
        BufferedImage image = new BufferedImage(size, size, BufferedImage.TYPE_INT_RGB);
        for (int cell = 0; cell < plate.length; cell++) {
            float heat = (float) Math.sqrt(plate[cell] / HOT);
            image.setRGB(cell % size, cell / size, Color.HSBtoRGB(0.7f + 0.45f * heat, 1 - heat * heat / 2, heat));
        }
        try (OutputStream out = Files.newOutputStream(png)) {
            ImageIO.write(image, "png", out);
        }
        print("Wrote %s%n", png);
    }

    private void print(String format, Object... values) {
        if (rank == 0) {
            System.out.print(String.format(Locale.ROOT, format, values));
        }
    }
}
