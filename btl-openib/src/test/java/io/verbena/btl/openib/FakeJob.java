package io.verbena.btl.openib;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.verbena.btl.openib.fake.FakeFabric;
import io.verbena.btl.openib.fake.FakeHost;
import io.verbena.btl.openib.fake.FakePort;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.contract.InProcessRank;
import io.verbena.spi.memory.Payload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** The base of tests that run a job on a fake fabric, with all its ranks in the test's thread. */
abstract class FakeJob {
    static final long SUBNET = 0xfec0_0000_0000_0001L;
    static final long OTHER_SUBNET = SUBNET + 1;

    /** Parameters without the prefix btl_openib_ are written with a leading slash. */
    final Map<String, String> settings = new HashMap<>();

    final List<Rank> ranks = new ArrayList<>();
    FakeFabric fabric = new FakeFabric(1);
    String memlock = "unlimited";

    @TempDir
    Path folder;

    private final List<Map<Long, byte[]>> expected = new ArrayList<>();
    private long lastId;

    /** Takes settings as name=value. */
    final void set(String... pairs) {
        for (String pair : pairs) {
            settings.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
        }
    }

    /** Starts a rank on each of these hosts, and returns the first. */
    final Rank start(FakeHost... hosts) {
        Path proc = writeProc(folder, memlock);
        Map<String, String> named = new HashMap<>();
        settings.forEach(
                (name, value) -> named.put(name.startsWith("/") ? name.substring(1) : "btl_openib_" + name, value));
        Map<String, byte[]> store = new HashMap<>();
        for (int rank = 0; rank < hosts.length; rank++) {
            ranks.add(new Rank(store, List.of(hosts), rank, named, proc));
            expected.add(new HashMap<>());
        }
        return ranks.getFirst();
    }

    /** Starts a rank on each of two hosts, a and b, that have one InfiniBand port. */
    final Rank startPair() {
        return start(
                fabric.host("a").hca("mlx5_0", FakePort.infiniband(SUBNET)),
                fabric.host("b").hca("mlx5_0", FakePort.infiniband(SUBNET)));
    }

    /** Returns a stand-in for {@code /proc}. */
    static Path writeProc(Path folder, String memlock) {
        write(folder, "proc/self/limits", "Max locked memory         " + memlock + "   " + memlock + "   bytes");
        write(folder, "proc/self/status", "CapEff:\t0000000000000000");
        write(folder, "proc/meminfo", "MemTotal:       67108864 kB");
        return folder.resolve("proc");
    }

    final Path write(String file, String text) {
        return write(folder, file, text);
    }

    private static Path write(Path folder, String file, String text) {
        try {
            Files.createDirectories(folder.resolve(file).getParent());
            return Files.writeString(folder.resolve(file), text + "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    final long total(String counter) {
        return ranks.stream().mapToLong(rank -> rank.counter(counter)).sum();
    }

    final void turn() {
        fabric.step();
        for (Rank rank : ranks) {
            rank.context.progress().poll();
            if (rank.rank() % 2 == lastId % 2) {
                rank.context.progress().sweep();
            }
        }
    }

    final void until(BooleanSupplier condition) {
        InProcessRank.driveUntil(condition, this::turn);
    }

    /** Offers one fragment of seeded bytes, and notes that it must arrive if it is taken. */
    final boolean offer(Rank from, Endpoint to, int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(lastId).nextBytes(bytes);
        Payload payload = new Payload().setBytes(Memory.of(MemorySegment.ofArray(bytes)), 0, length);
        boolean taken = to.send(lastId + 1, from.rank(), payload, 0, length);
        if (taken) {
            expected.get(to.peer().rank()).put(++lastId, bytes);
        }
        return taken;
    }

    /** Sends over every path of every pair of ranks, and checks what arrives. */
    final void exchange(int... lengths) {
        for (Rank from : ranks) {
            for (Rank to : ranks) {
                for (Endpoint path : from.to(to.rank())) {
                    for (int length : lengths) {
                        until(() -> offer(from, path, length));
                    }
                }
            }
        }
        assertAllArrives();
    }

    /** Sends fragments of seeded sizes, mostly short, between seeded ranks over seeded paths that are still usable. */
    final void chatter(Random random, int fragments) {
        for (int count = 0; count < fragments; count++) {
            Rank from = ranks.get(random.nextInt(ranks.size()));
            List<Endpoint> paths = from.to((from.rank() + 1 + random.nextInt(ranks.size() - 1)) % ranks.size());
            Endpoint path = paths.get(random.nextInt(paths.size()));
            int length = random.nextInt(path.btl().maxSendSize() + 1) >> random.nextInt(14);
            until(() -> !path.isUsable() || offer(from, path, length));
            if (random.nextInt(8) == 0) {
                turn();
            }
        }
    }

    final void assertAllArrives() {
        until(() -> ranks.stream()
                .allMatch(rank ->
                        rank.received.size() >= expected.get(rank.rank()).size()
                                && rank.modules.stream().allMatch(Btl::isFlushed)));
        for (Rank rank : ranks) {
            assertThat(rank.received).hasSameSizeAs(expected.get(rank.rank()));
            expected.get(rank.rank()).forEach((id, bytes) -> assertArrayEquals(bytes, rank.received.get(id)));
        }
    }

    @AfterEach
    final void stop() {
        ranks.forEach(rank -> rank.modules.forEach(Btl::close));
        ranks.clear();
        expected.clear();
    }
}
