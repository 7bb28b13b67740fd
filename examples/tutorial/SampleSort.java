import io.verbena.Reduction;
import io.verbena.World;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Sorts numbers that are spread over the ranks, so that each rank ends with one range of them. */
public class SampleSort {
    public static void main(String[] args) {
        try (World world = World.join()) {
            int ranks = world.size();
            int[] keys = new Random(world.rank()).ints(100_000).sorted().toArray();

            // Evenly spaced keys from every rank tell where to cut.
            int[] own = IntStream.range(0, ranks).map(i -> keys[i * (keys.length / ranks)]).toArray();
            int[] samples = world.allConcatenate(own);
            Arrays.sort(samples);

            List<int[]> buckets = new ArrayList<>();
            for (int rank = 1, from = 0, to = 0; rank <= ranks; rank++, from = to) {
                while (to < keys.length && (rank == ranks || keys[to] < samples[rank * ranks])) {
                    to++;
                }
                buckets.add(Arrays.copyOfRange(keys, from, to));
            }
            List<int[]> arrived = world.allToAll(buckets);
            int[] mine = arrived.stream().flatMapToInt(Arrays::stream).sorted().toArray();

            int largestBefore = world.exclusiveScan(mine.length > 0 ? mine[mine.length - 1] : Integer.MIN_VALUE, Reduction.MAX);
            boolean inOrder = world.allReduce(mine.length == 0 || largestBefore <= mine[0], Reduction.AND);
            world.reduce(mine.length, Reduction.SUM, 0)
                    .ifPresent(total -> System.out.println(total + " keys are " + (inOrder ? "in order" : "out of order")));
        }
    }
}
