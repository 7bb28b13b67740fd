package io.verbena.bench.launch;

import io.verbena.launcher.daemon.DaemonMain;
import io.verbena.launcher.daemon.Spawner;
import io.verbena.runtime.wireup.PmiLink;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts threads where a daemon asks for processes, and counts the bytes on its links to other daemons. */
final class SimulatedHost implements Spawner {
    private final Queue<SimulatedHost> all;
    private final BiConsumer<PmiLink, Map<String, String>> rank;
    private final String name = UUID.randomUUID().toString();
    private final LongAdder bytes = new LongAdder();
    private @Nullable Consumer<ByteChannel> pmiServer;

    /**
     * @param all where this host and those that it starts enrol
     * @param rank what a rank does, given its environment
     */
    SimulatedHost(Queue<SimulatedHost> all, BiConsumer<PmiLink, Map<String, String>> rank) {
        this.all = all;
        this.rank = rank;
        all.add(this);
    }

    /** Sent and received. */
    long bytes() {
        return bytes.sum();
    }

    @Override
    public Process start(ProcessBuilder builder) throws IOException {
        List<String> words = builder.command();
        if (words.contains("verbena-reaper")) {
            return reaper(Path.of(words.getLast()));
        }
        if (String.join(" ", words).contains("--daemon")) {
            return daemon();
        }
        MemoryChannel pmi = new MemoryChannel();
        Objects.requireNonNull(pmiServer).accept(pmi);
        return new ThreadProcess(
                InputStream.nullInputStream(),
                OutputStream.nullOutputStream(),
                () -> rank.accept(pmi.peer(), builder.environment()));
    }

    @Override
    public void takePmiServer(Consumer<ByteChannel> server) {
        pmiServer = server;
    }

    private Process daemon() throws IOException {
        SimulatedHost child = new SimulatedHost(all, rank);
        Pipe down = Pipe.open();
        Pipe up = Pipe.open();
        return new ThreadProcess(
                Channels.newInputStream(up.source()),
                counted(down, child),
                () -> DaemonMain.serve(Channels.newInputStream(down.source()), counted(up, child), child));
    }

    private OutputStream counted(Pipe pipe, SimulatedHost child) {
        return new FilterOutputStream(Channels.newOutputStream(pipe.sink())) {
            @Override
            public void write(byte[] data, int offset, int length) throws IOException {
                bytes.add(length);
                child.bytes.add(length);
                out.write(data, offset, length);
            }
        };
    }

    /** Ignores its commands, and removes the daemon's directory when they end. */
    private static Process reaper(Path directory) {
        CountDownLatch closed = new CountDownLatch(1);
        OutputStream commands = new OutputStream() {
            @Override
            public void write(int ignored) {}

            @Override
            public void close() {
                closed.countDown();
            }
        };
        return new ThreadProcess(InputStream.nullInputStream(), commands, () -> {
            closed.await();
            Files.deleteIfExists(directory.resolve("pmi"));
            Files.delete(directory);
        });
    }

    @Override
    public String machine() {
        return name;
    }
}
