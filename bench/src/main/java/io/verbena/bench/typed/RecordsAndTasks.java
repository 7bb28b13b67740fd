package io.verbena.bench.typed;

import io.verbena.Pool;
import io.verbena.World;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import mpi.MPIException;

/** The twin of {@code bench/python/records_and_tasks.py}. The argument is {@code records} or {@code tasks}. */
public final class RecordsAndTasks {
    private static final int RECORDS = 10_000;
    private static final int TASKS = 100_000;

    record Particle(int id, double x, double y, double z) {}

    private RecordsAndTasks() {}

    public static void main(String[] arguments) throws MPIException {
        try (World world = World.join()) {
            if (arguments[0].equals("tasks")) {
                Pool.run(world, RecordsAndTasks::timeTasks);
                return;
            }
            List<Particle> list = new ArrayList<>(IntStream.range(0, RECORDS)
                    .mapToObj(id -> new Particle(id, id, 0.5, -id))
                    .toList());
            Laps laps = new Laps(world);
            Laps.report(world.rank(), "record/typed", laps.time(step -> bounce(world, new Particle(step, 1, 2, 3)))[0]);
            Laps.report(world.rank(), "list/typed", laps.time(_ -> bounce(world, list))[0]);
        }
    }

    /** Rank 1 returns what it gets, and rank 0 compares that with what it sent. */
    private static boolean bounce(World world, Object value) {
        if (world.rank() == 1) {
            world.send(world.receive(Object.class, 0), 0);
            return true;
        }
        world.send(value, 1);
        return world.receive(Object.class, 1).equals(value);
    }

    private static void timeTasks(Pool pool) {
        long start = System.nanoTime();
        List<CompletableFuture<Integer>> futures = new ArrayList<>();
        for (int task = 0; task < TASKS; task++) {
            int number = task;
            futures.add(pool.submit(() -> number));
        }
        for (int task = 0; task < TASKS; task++) {
            Laps.check(futures.get(task).join() == task);
        }
        Laps.report(0, "tasks/typed", (System.nanoTime() - start) / 1e9 / TASKS);
    }
}
