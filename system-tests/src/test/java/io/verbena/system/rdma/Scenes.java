package io.verbena.system.rdma;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.tool.Tool;

/**
 * The two-rank program of {@link OpenibTest}. It plays the scenes that its arguments name, in which rank 0 sends and rank
 * 1 checks. Rank 0 prints what was observed, as name=value.
 */
final class Scenes {
    private static final int MIB = 1 << 20;
    private static final int STRIDE = 512;

    private final Intracomm world = MPI.COMM_WORLD;
    private final boolean sender;
    private long messages;

    private Scenes() throws MPIException {
        sender = world.getRank() == 0;
    }

    public static void main(String[] arguments) throws Exception {
        MPI.Init(arguments);
        Scenes scenes = new Scenes();
        for (String scene : arguments) {
            scenes.play(scene);
        }
        MPI.Finalize();
    }

    private void play(String scene) throws Exception {
        switch (scene) {
            case "short" -> shortMessages();
            case "long" -> longMessages();
            case "reuse" -> reuse();
            case "same-address" -> sameAddress();
            case "garbage" -> garbage();
            case "fork" -> fork();
            case "one-port-down" -> portDown(false, "rd0");
            case "port-back" -> portBack();
            case "all-ports-down" -> portDown(false, "rd0", "rd1");
            case "flap" -> portDown(true, "rd0");
            case "flap-iwarp" -> portDown(true, "rd4");

            default -> throw new IllegalArgumentException(scene);
        }
        world.barrier();
        show(scene, "done");
    }

    private void shortMessages() throws MPIException {
        for (int words = 1; words < 4000; words += 1 + words / 16) {
            pass(new long[words]);
            world.barrier();
        }
        show("ring sends", counter("eager_rdma_sends"));
        show("inline sends", counter("inline_sends"));
    }

    private void longMessages() throws MPIException, IOException {
        long[] before = {packets("rxe0"), packets("rxe1")};
        pass(new long[MIB / Long.BYTES + 1]);
        show("put from the heap", counter("put_bytes"));
        pass(MPI.newByteBuffer(9 * MIB));
        show("put", counter("put_bytes"));
        show("registrations", counter("rcache_misses"));
        show("refusals", counter("rcache_refusals"));
        show("left pinned", counter("rcache_bytes"));
        show("packets on rxe0", packets("rxe0") - before[0]);
        show("packets on rxe1", packets("rxe1") - before[1]);
    }

    private void reuse() throws MPIException {
        ByteBuffer buffer = MPI.newByteBuffer(MIB / 8);
        long misses = counter("rcache_misses");
        long hits = counter("rcache_hits");
        for (int round = 0; round < 10; round++) {
            pass(buffer);
        }
        show("misses on reuse", counter("rcache_misses") - misses);
        show("hits on reuse", counter("rcache_hits") - hits);
    }

    /** Blocks this large are mapped afresh for each allocation, so a stale registration would move the old pages. */
    private void sameAddress() throws MPIException {
        Set<Long> addresses = new HashSet<>();
        int repeats = 0;
        for (int round = 0; round < 4; round++) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment block = arena.allocate(33 * MIB, Long.BYTES);
                repeats += addresses.add(block.address()) ? 0 : 1;
                pass(block.asSlice(0, MIB / 8));
            }
        }
        show("repeated addresses", repeats);
    }

    /** Goes through several times the JVM's limit on direct memory. */
    private void garbage() throws MPIException {
        for (int round = 0; round < 12; round++) {
            pass(MPI.newByteBuffer(8 * MIB).slice(0, MIB / 8));
        }
    }

    private void fork() throws Exception {
        ByteBuffer buffer = MPI.newByteBuffer(2 * MIB);
        Request request = start(buffer);
        request.test();
        run("true");
        request.waitFor();
        check(buffer);
    }

    /** The receives all have one tag, so a message that is lost, repeated or out of turn has the wrong contents. */
    private void portDown(boolean briefly, String... links) throws Exception {
        for (int round = 0; round < 3; round++) {
            List<ByteBuffer> buffers = new ArrayList<>();
            Request[] requests = new Request[24];
            long first = messages;
            for (int index = 0; index < requests.length; index++) {
                buffers.add(MPI.newByteBuffer(index % 6 == 0 ? MIB / 4 : Long.BYTES << index % 12));
                requests[index] = start(buffers.getLast());
            }
            for (String link : sender && round == 1 ? links : new String[0]) {
                run("/bin/ip", "link", "set", link, "down");
                if (briefly) {
                    Request.testAll(requests);
                    run("/bin/ip", "link", "set", link, "up");
                }
            }
            Request.waitAll(requests);
            for (ByteBuffer buffer : buffers) {
                check(buffer, ++first);
            }
            world.barrier();
        }
        show("paths lost", counter("paths_lost"));
        show("paths regained", counter("paths_regained"));
    }

    private void portBack() throws Exception {
        if (sender) {
            run("/bin/ip", "link", "set", "rd0", "up");
            while (counter("paths_regained") == 0) {
                world.iProbe(1, 1);
            }
        }
        long before = packets("rxe0");
        pass(MPI.newByteBuffer(2 * MIB));
        show("packets on the port that is back", packets("rxe0") - before);
    }

    private static MemorySegment view(Object buffer) {
        return switch (buffer) {
            case long[] array -> MemorySegment.ofArray(array);
            case ByteBuffer bytes -> MemorySegment.ofBuffer(bytes);
            default -> (MemorySegment) buffer;
        };
    }

    private void pass(Object buffer) throws MPIException {
        fill(buffer);
        if (sender) {
            world.send(buffer, (int) view(buffer).byteSize(), MPI.BYTE, 1, 0);
        } else {
            world.recv(buffer, (int) view(buffer).byteSize(), MPI.BYTE, 0, 0);
        }
        check(buffer);
    }

    private Request start(Object buffer) throws MPIException {
        fill(buffer);
        int bytes = (int) view(buffer).byteSize();
        return sender ? world.iSend(buffer, bytes, MPI.BYTE, 1, 0) : world.iRecv(buffer, bytes, MPI.BYTE, 0, 0);
    }

    /** Marks several words of every packet, counting from the end. */
    private void fill(Object buffer) {
        messages++;
        MemorySegment bytes = view(buffer);
        for (long at = bytes.byteSize() - Long.BYTES; sender && at >= 0; at -= STRIDE) {
            bytes.set(JAVA_LONG, at, (messages << 32) + at);
        }
    }

    private void check(Object buffer) {
        check(buffer, messages);
    }

    private static void check(Object buffer, long message) {
        MemorySegment bytes = view(buffer);
        for (long at = bytes.byteSize() - Long.BYTES; at >= 0; at -= STRIDE) {
            if (bytes.get(JAVA_LONG, at) != (message << 32) + at) {
                throw new AssertionError(
                        "message " + message + " has " + Long.toHexString(bytes.get(JAVA_LONG, at)) + " at " + at);
            }
        }
    }

    private static void run(String... words) throws IOException, InterruptedException {
        if (new ProcessBuilder(words).inheritIO().start().waitFor() != 0) {
            throw new AssertionError(List.of(words) + " failed");
        }
    }

    private static long counter(String name) throws MPIException {
        return Tool.performanceVariable("btl_openib_" + name).read();
    }

    private static long packets(String device) throws IOException {
        return Long.parseLong(
                Files.readString(Path.of("/sys/class/infiniband", device, "ports/1/hw_counters/sent_pkts"))
                        .strip());
    }

    private void show(String name, Object value) {
        if (sender) {
            System.out.println(name + "=" + value);
        }
    }
}
