package io.verbena.system.soak;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Request;
import mpi.Status;
import mpi.Win;

/** What one thread does. The threads with its number on all ranks draw the same steps, and check all that they receive. */
final class Traffic {
    private static final int LETTERS = 12;

    private final Intracomm own;
    private final Intracomm shared;
    private final int thread;
    private final int rank;
    private final int ranks;
    private final int largest;
    private final SplittableRandom random;
    private final MemorySegment kept;
    private volatile String doing = "nothing";
    private volatile long steps;
    private long keptInUse;
    private long bytes;

    private record Posted(Letter letter, Letter.End end, Storage.Buffer buffer, Request request) {}

    /** Collective. On {@code shared}, which all threads use, this one keeps to its own tag. */
    Traffic(Intracomm shared, int thread, long seed, int largest) throws MPIException {
        this.shared = shared;
        this.thread = thread;
        this.largest = largest;
        own = shared.dup();
        rank = own.getRank();
        ranks = own.getSize();
        random = new SplittableRandom(Pattern.word(seed << 16, thread));
        kept = Arena.ofAuto().allocate(4L * largest);
    }

    long steps() {
        return steps;
    }

    long bytesChecked() {
        return bytes;
    }

    void free() throws MPIException {
        own.free();
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only this thread writes it.
    void step() throws MPIException {
        keptInUse = 0;
        try (Arena arena = Arena.ofShared()) {
            switch (random.nextInt(12)) {
                case 0 -> broadcast(arena);
                case 1 -> sum(own);
                case 2 -> allToAll(arena);
                case 3 -> probedRing();
                case 4 -> sumInHalves();
                case 8 -> putAndGet(arena);
                case 5, 6, 7 -> letters(shared, arena);
                default -> letters(own, arena);
            }
        }
        steps++;
    }

    /** All bear one tag, so only the order of messages between two ranks tells which is which. */
    private void letters(Intracomm comm, Arena arena) throws MPIException {
        doing = "point-to-point messages";
        List<Letter> plan = new ArrayList<>();
        for (int count = 1 + random.nextInt(LETTERS); count > 0; count--) {
            plan.add(Letter.draw(random, ranks, largest));
        }
        int tag = comm.equals(own) && random.nextBoolean() ? MPI.ANY_TAG : thread;
        List<Letter> incoming =
                plan.stream().filter(letter -> letter.target() == rank).toList();
        List<Letter> early =
                incoming.stream().takeWhile(letter -> !letter.late()).toList();
        List<Posted> posted = new ArrayList<>();
        for (Letter letter : early) {
            post(comm, letter, tag, false, arena, posted);
        }
        for (Letter letter : plan) {
            if (letter.source() == rank) {
                post(comm, letter, thread, true, arena, posted);
            }
        }
        for (Letter letter : incoming.subList(early.size(), incoming.size())) {
            post(comm, letter, tag, false, arena, posted);
        }
        Request.waitAll(posted.stream().map(Posted::request).toArray(Request[]::new));
        for (Posted each : posted) {
            check(each.letter.image(each.end), each.buffer.bytes(), each.letter);
        }
    }

    private void post(Intracomm comm, Letter letter, int tag, boolean sends, Arena arena, List<Posted> posted)
            throws MPIException {
        Letter.End end = sends ? letter.sent() : letter.received();
        MemorySegment contents = sends ? letter.image(end) : letter.blank(end);
        Storage.Buffer buffer = allocate(end.storage(), (int) contents.byteSize(), arena);
        buffer.bytes().copyFrom(contents);
        Datatype type = letter.type(end);
        Request request;
        if (!sends) {
            request = comm.iRecv(buffer.object(), 1, type, letter.source(), tag);
        } else if (letter.synchronous()) {
            request = comm.isSend(buffer.object(), 1, type, letter.target(), tag);
        } else {
            request = comm.iSend(buffer.object(), 1, type, letter.target(), tag);
        }
        type.free();
        posted.add(new Posted(letter, end, buffer, request));
    }

    private void probedRing() throws MPIException {
        doing = "a ring with probes";
        int size = Letter.drawSize(random, largest);
        long key = random.nextLong();
        int tag = thread + (1 << 10);
        Request send =
                shared.iSend(Pattern.of(key + rank, size).toArray(JAVA_BYTE), size, MPI.BYTE, (rank + 1) % ranks, tag);
        Message message = new Message();
        Status status = message.mProbe(MPI.ANY_SOURCE, tag, shared);
        if (status.getCount(MPI.BYTE) != size || status.getSource() != (rank + ranks - 1) % ranks) {
            throw new AssertionError("WRONG STATUS: " + status.getCount(MPI.BYTE) + " bytes for " + size + ", from "
                    + status.getSource());
        }
        byte[] received = new byte[size];
        message.mRecv(received, size, MPI.BYTE);
        send.waitFor();
        check(Pattern.of(key + status.getSource(), size), MemorySegment.ofArray(received), doing);
    }

    private void broadcast(Arena arena) throws MPIException {
        doing = "a broadcast";
        int size = Letter.drawSize(random, largest);
        int root = random.nextInt(ranks);
        MemorySegment contents = Pattern.of(random.nextLong(), size);
        Storage.Buffer buffer = allocate(Storage.draw(random), size, arena);
        if (rank == root) {
            buffer.bytes().copyFrom(contents);
        }
        if (random.nextBoolean()) {
            own.bcast(buffer.object(), size, MPI.BYTE, root);
        } else {
            own.iBcast(buffer.object(), size, MPI.BYTE, root).waitFor();
        }
        check(contents, buffer.bytes(), doing);
    }

    private void allToAll(Arena arena) throws MPIException {
        doing = "an all-to-all";
        int size = Letter.drawSize(random, Math.max(1, largest / ranks));
        long key = random.nextLong();
        Storage.Buffer from = allocate(Storage.draw(random), size * ranks, arena);
        Storage.Buffer into = allocate(Storage.draw(random), size * ranks, arena);
        for (long peer = 0; peer < ranks; peer++) {
            from.bytes().asSlice(peer * size).copyFrom(Pattern.of(key + peer * ranks + rank, size));
        }
        own.allToAll(from.object(), size, MPI.BYTE, into.object(), size, MPI.BYTE);
        for (long peer = 0; peer < ranks; peer++) {
            check(
                    Pattern.of(key + (long) rank * ranks + peer, size),
                    into.bytes().asSlice(peer * size, size),
                    doing);
        }
    }

    private void putAndGet(Arena arena) throws MPIException {
        doing = "a put and a get";
        int size = Letter.drawSize(random, largest);
        long key = random.nextLong();
        int next = (rank + 1) % ranks;
        MemorySegment exposed = arena.allocate(size);
        Storage.Buffer from = allocate(Storage.draw(random), size, arena);
        Storage.Buffer into = allocate(Storage.draw(random), size, arena);
        from.bytes().copyFrom(Pattern.of(key + next, size));
        Win window = new Win(exposed, size, 1, MPI.INFO_NULL, own);
        window.fence(0);
        window.put(from.object(), size, MPI.BYTE, next, 0, size, MPI.BYTE);
        window.fence(MPI.MODE_NOSUCCEED);
        check(Pattern.of(key + rank, size), exposed, doing);
        own.barrier();
        window.lock(MPI.LOCK_SHARED, next, 0);
        window.get(into.object(), size, MPI.BYTE, next, 0, size, MPI.BYTE);
        window.unlock(next);
        window.free();
        check(from.bytes(), into.bytes(), doing);
    }

    private void sumInHalves() throws MPIException {
        doing = "a split";
        Intracomm half = own.split(rank % 2, -rank);
        sum(half);
        half.free();
    }

    private void sum(Intracomm comm) throws MPIException {
        doing = "an allreduce";
        long key = random.nextLong();
        long[] values = new long[Letter.drawSize(random, largest) / Long.BYTES];
        long[] expected = new long[values.length];
        long share = comm.getRank() + 1L;
        long allShares = comm.getSize() * (comm.getSize() + 1L) / 2;
        Arrays.setAll(values, index -> Pattern.word(key, index) * share);
        Arrays.setAll(expected, index -> Pattern.word(key, index) * allShares);
        comm.allReduce(values, values.length, MPI.LONG, MPI.SUM);
        check(MemorySegment.ofArray(expected), MemorySegment.ofArray(values), doing);
    }

    private Storage.Buffer allocate(Storage storage, int size, Arena arena) {
        return storage.allocate(size, arena, (length, _) -> {
            keptInUse += length;
            return keptInUse <= kept.byteSize() ? kept.asSlice(keptInUse - length, length) : arena.allocate(length);
        });
    }

    private void check(MemorySegment expected, MemorySegment found, Object what) {
        Pattern.check(expected, found, what);
        bytes += expected.byteSize();
    }

    @Override
    public String toString() {
        return "thread " + thread + " of rank " + rank + ", step " + steps + " (" + doing + ")";
    }
}
