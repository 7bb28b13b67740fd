import io.verbena.Reduction;
import io.verbena.Slice;
import io.verbena.World;

/** Lets heat spread along a rod whose ends are held at 100 and 0 degrees, until it has settled. */
public class Stencil {
    public static void main(String[] args) {
        try (World world = World.join()) {
            int rank = world.rank();
            int left = rank > 0 ? rank - 1 : World.NO_RANK;
            int right = rank < world.size() - 1 ? rank + 1 : World.NO_RANK;

            // This rank's cells lie between two ghost cells, which hold its neighbours' edges.
            double[] part = world.partition(rank == 0 ? new double[49] : null, 0);
            int n = part.length;
            double[] cells = new double[n + 2];
            cells[0] = rank == 0 ? 100 : 0;

            int steps = 0;
            for (double change = 1; change > 1e-6; steps++) {
                world.exchangeInto(Slice.of(cells, 1, 2), left, Slice.of(cells, n + 1, n + 2), right);
                world.exchangeInto(Slice.of(cells, n, n + 1), right, Slice.of(cells, 0, 1), left);
                double largest = 0;
                for (int i = 0; i < n; i++) {
                    part[i] = (cells[i] + cells[i + 2]) / 2;
                    largest = Math.max(largest, Math.abs(part[i] - cells[i + 1]));
                }
                System.arraycopy(part, 0, cells, 1, n);
                change = world.allReduce(largest, Reduction.MAX);
            }

            double[] rod = world.allConcatenate(part);
            if (rank == 0) {
                System.out.println("After " + steps + " steps the middle is at " + Math.round(rod[24]) + " degrees");
            }
        }
    }
}
