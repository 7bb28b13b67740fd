package io.verbena.btl.tcp;

import io.verbena.mca.Settings;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Lifetime;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.btl.Registration;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Emulates put, so that long messages go between the user's buffer and the socket with no copy. */
final class TcpRdma implements Rdma {
    private final Tuning tuning;
    private final int stripeSize;
    private final long shortestArray;
    private final List<Range> ranges = new ArrayList<>();
    private final ArrayDeque<Range> idleRanges = new ArrayDeque<>();
    private final ArrayDeque<Piece> idlePieces = new ArrayDeque<>();
    private final ArrayDeque<Piece> finished = new ArrayDeque<>();
    private int writableRanges;

    TcpRdma(Settings settings, int stripeSize) {
        tuning = new Tuning(
                settings.get(TcpParams.DIRECT_MIN_SIZE), 0, settings.get(TcpParams.DIRECT_PIECE_SIZE), false);
        this.stripeSize = stripeSize;
        shortestArray = settings.get(TcpParams.DIRECT_ARRAYS);
    }

    @Override
    public Tuning tuning() {
        return tuning;
    }

    @Override
    public boolean has(Capability capability) {
        return capability == Capability.PUT;
    }

    @Override
    public boolean accepts(Memory memory) {
        return memory.hasStableAddress()
                || (memory.lifetime() == Lifetime.HEAP && !memory.hasCopier() && shortestArray > 0);
    }

    @Override
    public @Nullable Registration register(Memory memory, long offset, long length, boolean writable) {
        Objects.checkFromIndexSize(offset, length, memory.size());
        if (!memory.hasStableAddress() && length < shortestArray) {
            return null;
        }
        Range range = idleRanges.pollLast();
        if (range == null) {
            range = new Range(ranges.size());
            ranges.add(range);
        }
        range.memory = memory;
        range.start = offset;
        range.length = length;
        range.writable = writable && !memory.isReadOnly();
        writableRanges += range.writable ? 1 : 0;
        return range;
    }

    boolean expectsPuts() {
        return writableRanges > 0;
    }

    /** Where the bytes of a peer's put belong. Asked before every read, so a released range is never written. */
    BufferPosition positionOf(long key, long offset, int length) throws IOException {
        int slot = (int) key;
        Range range = slot >= 0 && slot < ranges.size() ? ranges.get(slot) : null;
        if (range == null
                || range.key != key
                || !range.writable
                || offset < 0
                || length < 0
                || offset > range.length - length) {
            throw new IOException("it tried to write outside the memory that it was offered");
        }
        return range.target.set(range.memory, range.start + offset);
    }

    @Override
    public boolean put(
            Endpoint to, Registration local, long localOffset, long key, long address, long length, Completion done) {
        TcpEndpoint endpoint = (TcpEndpoint) to;
        Range range = (Range) local;
        Objects.checkFromIndexSize(localOffset, length, range.length);
        if (!endpoint.connect()) {
            return false;
        }
        long pieceSize = endpoint.isStriping() ? stripeSize : tuning.pieceSize();
        Piece first = null;
        long offset = 0;
        do {
            Piece piece = takePiece();
            if (first == null) {
                first = piece;
                first.done = done;
                first.unfinished = Math.max(1, Math.ceilDiv(length, pieceSize));
            }
            piece.first = first;
            piece.source.set(range.memory, range.start + localOffset + offset);
            piece.key = key;
            piece.remoteOffset = address + offset;
            piece.remaining = (int) Math.min(pieceSize, length - offset);
            piece.wantsAck = endpoint.needsAcks();
            offset += piece.remaining;
            endpoint.put(piece);
        } while (offset < length);
        return true;
    }

    /** An empty put that is done once the peer has read everything before it on its link. */
    Piece fence(Completion done) {
        Piece piece = new Piece();
        piece.done = done;
        piece.unfinished = 1;
        piece.wantsAck = true;
        return piece;
    }

    private Piece takePiece() {
        Piece piece = idlePieces.pollLast();
        return piece != null ? piece : new Piece();
    }

    /** Runs the completions that are due, which may not happen inside a send. */
    @Hot
    int reportFinished() {
        int count = 0;
        for (; !finished.isEmpty(); count++) {
            Piece first = finished.remove();
            Completion done = Objects.requireNonNull(first.done);
            first.done = null;
            idlePieces.add(first);
            done.onTransferDone(true, 0);
        }
        return count;
    }

    /** A registered range. The low half of its key is its slot, and the high half changes with every use. */
    private final class Range implements Registration {
        private long key;

        private final BufferPosition target = new BufferPosition();
        private Memory memory = Memory.EMPTY;

        private long start;
        private long length;
        private boolean writable;

        Range(int slot) {
            key = slot;
        }

        @Override
        public long key() {
            return key;
        }

        @Override
        public long address() {
            return 0;
        }

        @Override
        public void release() {
            writableRanges -= writable ? 1 : 0;
            writable = false;
            memory = Memory.EMPTY;
            target.clear();
            key += 1L << Integer.SIZE;
            idleRanges.add(this);
        }
    }

    /** The part of a put that one frame carries. The first piece keeps count for them all. */
    final class Piece {
        private Piece first = this;
        private @Nullable Completion done;
        private long unfinished;
        private final BufferPosition source = new BufferPosition();
        private long key;
        private long remoteOffset;
        private int remaining;
        private boolean wantsAck;

        BufferPosition source() {
            return source;
        }

        long key() {
            return key;
        }

        long remoteOffset() {
            return remoteOffset;
        }

        int remaining() {
            return remaining;
        }

        boolean wantsAck() {
            return wantsAck;
        }

        void advance(int written) {
            source.advance(written);
            remaining -= written;
        }

        void finish() {
            source.clear();
            if (--first.unfinished == 0) {
                finished.add(first);
            }
            if (done == null) {
                idlePieces.add(this);
            }
        }
    }
}
