import io.verbena.Pool;
import io.verbena.World;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Finds the angle at which a ball flies farthest through the air, by trying each. */
public class Sweep {
    record Flight(int degrees, double metres) {}

    static Flight fly(int degrees) {
        double dt = 1e-5;
        double vx = 40 * Math.cos(Math.toRadians(degrees));
        double vy = 40 * Math.sin(Math.toRadians(degrees));
        double x = 0;
        for (double y = 0; y >= 0; x += vx * dt, y += vy * dt) {
            double drag = 0.01 * Math.sqrt(vx * vx + vy * vy);
            vx -= drag * vx * dt;
            vy -= (drag * vy + 9.81) * dt;
        }
        return new Flight(degrees, x);
    }

    public static void main(String[] args) {
        try (World world = World.join()) {
            Pool.run(world, pool -> {
                Flight best = pool.map(IntStream.range(1, 90).boxed(), Sweep::fly)
                        .max(Comparator.comparingDouble(Flight::metres))
                        .orElseThrow();
                System.out.println("At " + best.degrees() + " degrees it flies " + Math.round(best.metres()) + " m");
            });
        }
    }
}
