package io.verbena.bench.network;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;

/** What two ranks do with each other: they check every size, then windows, then take the times. Both make the same calls. */
final class PairTrial {
    /** Longer messages take every kind of buffer, but only one order of send and receive with each. */
    private static final int LONG = 256 << 10;

    private static final int STREAMED = 1 << 20;
    private static final int BURST = 16;
    private static final int ROUND_TRIPS = 50;
    private static final long TIMING_NANOS = 80_000_000;
    private static final int LEAST_BATCHES = 3;
    private static final int DATA = 1;
    private static final int SIGNAL = 2;

    private final int[] sizes;
    private final int largest;
    private final Consumer<String> steps;
    private final KnownBytes known;

    // Each has a direct buffer, then an array.
    private final ByteBuffer[] outs;
    private final ByteBuffer[] ins;
    private final ByteBuffer[] burst = new ByteBuffer[BURST];

    @SuppressWarnings("NullAway.Init") // Set by run.
    private Intracomm pair;

    private int rank;
    private int peer;
    private int messages;
    private String step = "";
    private boolean faulty;

    private interface Batch {
        void run() throws MPIException;
    }

    PairTrial(int[] sizes, Consumer<String> steps) {
        this.sizes = sizes;
        this.steps = steps;
        largest = sizes[sizes.length - 1];
        known = new KnownBytes(largest);
        int room = largest + KnownBytes.GUARD;
        outs = new ByteBuffer[] {MPI.newByteBuffer(room), ByteBuffer.allocate(room)};
        ins = new ByteBuffer[] {MPI.newByteBuffer(room), ByteBuffer.allocate(room)};
        Arrays.setAll(burst, _ -> MPI.newByteBuffer(Math.min(largest, STREAMED) + KnownBytes.GUARD));
    }

    void run(Intracomm pair) throws MPIException {
        this.pair = pair;
        rank = pair.getRank();
        peer = 1 - rank;
        messages = 0;
        faulty = false;
        for (int i = 0; i < sizes.length; i++) {
            for (int kinds = 0; kinds < 3; kinds++) {
                for (int order = 0; order < 2; order++) {
                    if (sizes[i] <= LONG || (i + kinds + order) % 2 == 0) {
                        exchange(sizes[i], kinds, order == 0);
                    }
                }
            }
        }
        useWindow();
        double latency = fastest(this::pingPong, "timing short messages") / (2 * ROUND_TRIPS);
        double[] seconds = {stream(0), stream(1)};
        RankLine.print(PairRank.DONE, latency + " " + (double) BURST * Math.min(largest, STREAMED) / seconds[rank]);
    }

    private void begin(String step) {
        this.step = step;
        steps.accept(step);
    }

    /** With kinds 0 both ranks use direct buffers, with 1 arrays, and with 2 one of each and synchronous sends. */
    private void exchange(int size, int kinds, boolean receiveFirst) throws MPIException {
        begin(size + " bytes between "
                + List.of("direct buffers", "arrays", "a direct buffer and an array")
                        .get(kinds) + (receiveFirst ? ", receive first" : ", send first"));
        ByteBuffer out = outs[kinds == 2 ? rank : kinds];
        ByteBuffer in = ins[kinds == 2 ? rank : kinds];
        messages += 2;
        known.fill(out, messages + rank, size);
        known.clear(in, size);
        Request receive = null;
        if (receiveFirst) {
            receive = pair.iRecv(bufferOf(in), size + KnownBytes.GUARD, MPI.BYTE, peer, DATA);
            meet();
        }
        Request send = kinds == 2
                ? pair.isSend(bufferOf(out), size, MPI.BYTE, peer, DATA)
                : pair.iSend(bufferOf(out), size, MPI.BYTE, peer, DATA);
        if (receive == null) {
            pair.probe(peer, DATA);
            receive = pair.iRecv(bufferOf(in), size + KnownBytes.GUARD, MPI.BYTE, peer, DATA);
        }
        int received = receive.waitStatus().getCount(MPI.BYTE);
        send.waitFor();
        if (received != size) {
            report(received + " bytes arrived");
        }
        known.fault(in, messages + peer, size).ifPresent(this::report);
    }

    @SuppressWarnings("ByteBufferBackingArray") // Each was allocated here, and starts where its array does.
    private static Object bufferOf(ByteBuffer buffer) {
        return buffer.isDirect() ? buffer : buffer.array();
    }

    /** Windows use what messages do not: RDMA reads and atomics. */
    private void useWindow() throws MPIException {
        begin("making a window");
        int most = Math.min(largest, STREAMED);
        ByteBuffer exposed = burst[0];
        try (Win window = new Win(exposed, (long) exposed.capacity(), 1, MPI.INFO_NULL, pair)) {
            for (int size : new int[] {1, Math.min(most, 4097), most}) {
                begin("a put and a get of " + size + " bytes");
                messages += 2;
                known.fill(outs[0], messages + rank, size);
                known.clear(ins[0], size);
                known.clear(exposed, size);
                window.fence(0);
                window.put(outs[0], size, MPI.BYTE, peer, 0, size, MPI.BYTE);
                window.fence(0);
                known.fault(exposed, messages + peer, size).ifPresent(this::report);
                window.get(ins[0], size, MPI.BYTE, peer, 0, size, MPI.BYTE);
                window.fence(MPI.MODE_NOSUCCEED);
                known.fault(ins[0], messages + rank, size).ifPresent(this::report);
            }
            addAtomically(window);
        }
    }

    private void addAtomically(Win window) throws MPIException {
        begin("an atomic addition");
        long addend = 0x0102_0304_0506_0708L;
        LongBuffer before = MPI.newLongBuffer(1);
        LongBuffer after = MPI.newLongBuffer(1);
        window.lock(MPI.LOCK_SHARED, peer, 0);
        for (LongBuffer result : List.of(before, after)) {
            window.fetchAndOp(MPI.newLongBuffer(1).put(0, addend), result, MPI.LONG, peer, 0, MPI.SUM);
            window.flush(peer);
        }
        window.unlock(peer);
        if (after.get(0) - before.get(0) != addend) {
            report("0x%x became 0x%x, where 0x%x was added".formatted(before.get(0), after.get(0), addend));
        }
    }

    private void pingPong() throws MPIException {
        for (int half = 0; half < 2 * ROUND_TRIPS; half++) {
            if (half % 2 == rank) {
                pair.send(outs[0], Long.BYTES, MPI.BYTE, peer, DATA);
            } else {
                pair.recv(ins[0], Long.BYTES, MPI.BYTE, peer, DATA);
            }
        }
    }

    /** The seconds that a burst of long messages from one rank takes. The last burst's bytes are checked. */
    private double stream(int sender) throws MPIException {
        int size = Math.min(largest, STREAMED);
        int first = messages += BURST + 2;
        for (int i = 0; i < BURST; i++) {
            known.clear(burst[i], size);
            known.fill(burst[i], first + i, rank == sender ? size : 0);
        }
        Request[] requests = new Request[BURST];
        Batch batch = () -> {
            for (int i = 0; i < BURST; i++) {
                requests[i] = rank == sender
                        ? pair.iSend(burst[i], size, MPI.BYTE, peer, DATA)
                        : pair.iRecv(burst[i], size, MPI.BYTE, peer, DATA);
            }
            Request.waitAll(requests);
            meet();
        };
        double seconds =
                fastest(batch, "timing bursts of " + size + " bytes from host " + (sender + 1) + " of the two");
        for (int i = 0; i < BURST; i++) {
            known.fault(burst[i], first + i, size).ifPresent(this::report);
        }
        return seconds;
    }

    /** Repeats a batch for a while, by rank 0's clock, and returns its least time in seconds. */
    private double fastest(Batch batch, String what) throws MPIException {
        long start = System.nanoTime();
        long least = Long.MAX_VALUE;
        boolean[] again = {true};
        for (int batches = 1; again[0]; batches++) {
            begin(what + ", batch " + batches);
            meet();
            long before = System.nanoTime();
            batch.run();
            long now = System.nanoTime();
            least = Math.min(least, now - before);
            again[0] = batches < LEAST_BATCHES || now - start < TIMING_NANOS;
            pair.bcast(again, 1, MPI.BOOLEAN, 0);
        }
        return least / 1e9;
    }

    private void meet() throws MPIException {
        pair.sendRecv(null, 0, MPI.BYTE, peer, SIGNAL, null, 0, MPI.BYTE, peer, SIGNAL);
    }

    /** Tells of the first fault only, and goes on, so that the two ranks stay in step. */
    private void report(String fault) {
        if (!faulty) {
            faulty = true;
            RankLine.print(PairRank.WRONG, step + ": " + fault);
        }
    }
}
