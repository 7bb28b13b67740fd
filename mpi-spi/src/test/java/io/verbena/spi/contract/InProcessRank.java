package io.verbena.spi.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.mca.Settings;
import io.verbena.platform.wireup.WireUp;
import io.verbena.spi.job.Job;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** One rank of a job whose ranks all live in the test's thread. Open its component, then exchange its card. */
public class InProcessRank {
    /** Stands for the end of the job. */
    public static final class Abort extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Abort(String message) {
            super(message);
        }
    }

    public final ProcessContext context;
    public final List<String> warnings = new ArrayList<>();

    /**
     * Make rank 0 first.
     *
     * @param store the job's key-value store, shared by its ranks
     * @param hosts the host of each rank
     */
    public InProcessRank(Map<String, byte[]> store, int rank, List<Integer> hosts, Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        all.put("mpi_peer_loss_grace_ms", "0");
        context = ProcessContext.join(Settings.of(all), new Launcher(store, rank, hosts, warnings));
    }

    /** Repeats a step until a condition holds, and fails after a minute. */
    public static void driveUntil(BooleanSupplier condition, Runnable step) {
        long deadline = System.nanoTime() + Duration.ofSeconds(60).toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(deadline - System.nanoTime()).as("time left").isPositive();
            step.run();
        }
    }

    public final int rank() {
        return context.self().rank();
    }

    public final Peer peer(int id) {
        return context.peers().get(id);
    }

    /** Learns of another job's rank, as spawn and connect do. */
    public final Peer meet(InProcessRank other, byte[] secret) {
        Job theirs = other.context.self().job();
        Peer peer =
                peer(context.peers().addJob(theirs.id(), secret, theirs.size()).peerId(other.rank()));
        peer.learn(other.context.self().card());
        peer.job().countUser(1);
        return peer;
    }

    public final long perfVariable(String name) {
        return context.perfVariables().all().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow()
                .reader()
                .applyAsLong(0);
    }

    private record Launcher(Map<String, byte[]> store, int rank, List<Integer> hosts, List<String> warnings)
            implements WireUp {
        @Override
        public String jobName() {
            return "test";
        }

        @Override
        public int size() {
            return hosts.size();
        }

        @Override
        public int appNumber() {
            return 0;
        }

        @Override
        public int universeSize() {
            return size();
        }

        @Override
        public int hostOf(int anyRank) {
            return hosts.get(anyRank);
        }

        @Override
        public void put(String key, byte[] value) {
            store.put(rank + key, value);
        }

        @Override
        public void fence() {}

        @Override
        public byte[] get(int owner, String key) {
            return store.get(owner + key);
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
            throw new Abort(message);
        }

        @Override
        public void finish() {}
    }
}
