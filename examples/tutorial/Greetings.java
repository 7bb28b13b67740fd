import io.verbena.Reduction;
import io.verbena.World;
import java.util.List;

/** Every rank sends a record to rank 0, and all of them add up a number. */
public class Greetings {
    record Greeting(int rank, String text) {}

    public static void main(String[] args) {
        try (World world = World.join()) {
            List<Greeting> all = world.gather(new Greeting(world.rank(), "hello"), 0);
            int sum = world.allReduce(world.rank(), Reduction.SUM);
            if (world.rank() == 0) {
                all.forEach(System.out::println);
                System.out.println("The ranks add up to " + sum);
            }
        }
    }
}
