package io.verbena.runtime.coll;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.mca.Settings;
import io.verbena.platform.wireup.WireUp;
import io.verbena.runtime.buffer.UserBuffers;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;

/** A whole job in one thread, whose ranks take turns at random. Shared memory is real. A deadlock fails at once. */
final class Simulation implements AutoCloseable {
    final int size;
    final Network network;
    final List<String> warnings = new ArrayList<>();

    private final Random random;
    private final Map<String, byte[]> store = new HashMap<>();
    private final List<ProcessContext> contexts = new ArrayList<>();
    private final List<CollRuntime> runtimes = new ArrayList<>();
    private final List<Collectives> opened = new ArrayList<>();
    private final List<Collectives> world;

    /** A job ended by one of its ranks. */
    static final class Aborted extends Error {
        private static final long serialVersionUID = 1L;

        Aborted(String message) {
            super(message);
        }
    }

    /** The settings are names and values in turn. */
    Simulation(int size, String... settings) {
        this(size, _ -> settings);
    }

    Simulation(int size, IntFunction<String[]> settingsOfRank) {
        this.size = size;
        random = new Random(size);
        network = new Network(size, random);
        for (int rank = 0; rank < size; rank++) {
            ProcessContext context = ProcessContext.join(settings(settingsOfRank.apply(rank)), new Link(rank));
            contexts.add(context);
            runtimes.add(new CollRuntime(
                    context,
                    network.new Port(rank),
                    new ProgressEngine(context),
                    new UserBuffers(context.scratch(), context.settings())));
        }
        world = duplicate();
    }

    static Settings settings(String... namesAndValues) {
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            values.put(namesAndValues[i], namesAndValues[i + 1]);
        }
        return Settings.of(values);
    }

    /** Another communicator of all ranks, as each of them sees it. */
    List<Collectives> duplicate() {
        int context = opened.size();
        for (int rank = 0; rank < size; rank++) {
            opened.add(runtimes.get(rank).attach(new World(contexts.get(rank), rank, size, context)));
        }
        return List.copyOf(opened.subList(context, opened.size()));
    }

    Collectives world(int rank) {
        return world.get(rank);
    }

    void run(List<Scenario> scenarios) {
        run(world, scenarios);
    }

    /** Has the scenarios in flight together, with each rank starting them at its own pace, and checks their results. */
    void run(List<Collectives> communicator, List<Scenario> scenarios) {
        List<Call> calls = new ArrayList<>();
        int[] started = new int[size];
        while (calls.size() < size * scenarios.size()) {
            int rank = random.nextInt(size);
            if (started[rank] < scenarios.size()) {
                calls.add(scenarios.get(started[rank]++).start(communicator.get(rank), rank));
            }
            if (random.nextInt(size * 4) == 0) {
                turn();
            }
        }
        drive();
        assertThat(calls).as("calls that can never end").allMatch(Call::isDone);
        assertThat(network.isQuiet()).as("no message is left over").isTrue();
        for (Call call : calls) {
            call.run(call);
            call.release();
        }
        scenarios.forEach(Scenario::verify);
    }

    /** Runs until nothing moves. */
    void drive() {
        boolean moved = true;
        while (moved) {
            moved = turn();
            if (!moved) {
                for (ProcessContext context : contexts) {
                    moved |= context.progress().poll() > 0;
                }
            }
        }
    }

    private boolean turn() {
        boolean moved = network.deliver();
        for (int i = 0; i < size; i++) {
            moved |= contexts.get(random.nextInt(size)).progress().poll() > 0;
        }
        return moved;
    }

    /** The bytes of all messages so far between ranks that pass a test. */
    long traffic(BiPredicate<Integer, Integer> counted) {
        long bytes = 0;
        for (int from = 0; from < size; from++) {
            for (int to = 0; to < size; to++) {
                bytes += counted.test(from, to) ? network.traffic[from][to] : 0;
            }
        }
        return bytes;
    }

    @Override
    public void close() {
        opened.forEach(Collectives::close);
    }

    private record World(ProcessContext process, int rank, int size, int context) implements CollGroup {
        @Override
        public Peer peer(int other) {
            return process.peers().get(other);
        }

        @Override
        public int context(int other) {
            return context + other;
        }
    }

    private final class Link implements WireUp {
        private final int rank;

        Link(int rank) {
            this.rank = rank;
        }

        @Override
        public String jobName() {
            return "simulation";
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public int appNumber() {
            return 0;
        }

        @Override
        public int universeSize() {
            return size;
        }

        @Override
        public int hostOf(int other) {
            return 0;
        }

        @Override
        public void put(String key, byte[] value) {
            store.put(rank + key, value);
        }

        @Override
        public void fence() {}

        @Override
        public byte[] get(int other, String key) {
            return Objects.requireNonNull(store.get(other + key));
        }

        @Override
        public void raise(String key, byte[] value) {
            store.put(key, value);
        }

        @Override
        public byte[] raised(String key) {
            return store.get(key);
        }

        @Override
        public void warn(String message) {
            warnings.add(message);
        }

        @Override
        public void abort(int status, String message) {
            throw new Aborted(message);
        }

        @Override
        public void finish() {}
    }
}
