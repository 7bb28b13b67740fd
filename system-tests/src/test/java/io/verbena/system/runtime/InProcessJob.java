package io.verbena.system.runtime;

import io.verbena.mca.Settings;
import io.verbena.platform.wireup.WireUp;
import io.verbena.runtime.MpiRuntime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** A job whose ranks are threads of this JVM, each with a runtime of its own. */
final class InProcessJob {
    private static final int PATIENCE_SECONDS = 60;

    /** The status and message of each abort. */
    final List<String> aborts = new CopyOnWriteArrayList<>();

    private final int size;
    private final Map<String, String> settings = new HashMap<>();
    private final Map<String, byte[]> store = new ConcurrentHashMap<>();
    private final CyclicBarrier fence;

    /** What a rank does, with its progress token held. */
    interface Program<T> {
        T run(MpiRuntime runtime) throws Exception;
    }

    InProcessJob(int size, String btl) {
        this.size = size;
        fence = new CyclicBarrier(size);
        settings.putAll(
                Map.of("pml", "ob1", "btl", "self," + btl, "btl_tcp_if_include", "lo", "mpi_peer_loss_grace_ms", "0"));
    }

    /** Returns each rank's result. */
    <T> List<T> run(Program<T> program) throws Exception {
        List<Future<T>> ranks = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            Link link = new Link(rank);
            FutureTask<T> task = new FutureTask<>(() -> runRank(link, program));
            Thread.ofPlatform().daemon().start(task);
            ranks.add(task);
        }
        List<T> results = new ArrayList<>();
        for (Future<T> rank : ranks) {
            results.add(rank.get(PATIENCE_SECONDS, TimeUnit.SECONDS));
        }
        return results;
    }

    private <T> T runRank(Link link, Program<T> program) throws Exception {
        MpiRuntime runtime = MpiRuntime.open(Settings.of(settings), link, _ -> {});
        runtime.enter();
        try {
            T result = program.run(runtime);
            runtime.finish(error -> {
                throw error;
            });
            return result;
        } finally {
            runtime.exit();
        }
    }

    private final class Link implements WireUp {
        private final int rank;

        Link(int rank) {
            this.rank = rank;
        }

        @Override
        public String jobName() {
            return "in-process";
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
            store.put(rank + " " + key, value);
        }

        @Override
        public void fence() {
            try {
                fence.await();
            } catch (InterruptedException | BrokenBarrierException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public byte[] get(int other, String key) {
            return store.get(other + " " + key);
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
            System.err.println(message);
        }

        @Override
        public void abort(int status, String message) {
            aborts.add(status + " " + message);
        }

        @Override
        public void finish() {}
    }
}
