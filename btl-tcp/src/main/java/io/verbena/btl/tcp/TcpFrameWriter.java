package io.verbena.btl.tcp;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.linux.NativeSocket;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.memory.Payload;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is waiting to be written to one socket: frames that have been copied, and pieces of puts, which are written
 * from where they lie. While a piece is under way, the frames from {@link #splice} on wait for its end.
 */
final class TcpFrameWriter {
    private final NativeSocket socket;
    private final TcpBufferPool buffers;
    private final ArrayDeque<TcpRdma.Piece> pieces = new ArrayDeque<>();
    private final ArrayDeque<TcpRdma.Piece> unacknowledged = new ArrayDeque<>();
    private TcpBufferPool.@Nullable Chunk chunk;
    private TcpRdma.@Nullable Piece current;
    private int splice;
    private long acksOwed;
    private boolean broken;
    private boolean saidGoodbye;

    TcpFrameWriter(NativeSocket socket, TcpBufferPool buffers) {
        this.socket = socket;
        this.buffers = buffers;
    }

    @Hot
    boolean isEmpty() {
        return chunk == null && current == null && acksOwed == 0 && pieces.isEmpty();
    }

    int bytesHeld() {
        return chunk == null ? 0 : chunk.size();
    }

    /** Writes on towards the end of the stream, and tells whether the goodbye that comes last has left. */
    boolean sayGoodbye() {
        flush();
        if (!saidGoodbye && isEmpty()) {
            saidGoodbye = appendHeader(TcpFrame.GOODBYE, 0, 0, 0);
            flush();
        }
        return isEmpty();
    }

    /** Copies a fragment in, if there is room. */
    @Hot
    boolean append(long header0, long header1, Payload payload, long position, int length) {
        TcpBufferPool.Chunk to = roomFor(length);
        if (to == null) {
            return false;
        }
        payload.pack(position, Memory.ALL, to.address + to.end + TcpFrame.HEADER_BYTES, length);
        TcpFrame.write(to.address + to.end, TcpFrame.FRAGMENT, length, header0, header1);
        to.end += TcpFrame.HEADER_BYTES + length;
        return true;
    }

    private boolean appendHeader(int kind, int length, long word0, long word1) {
        TcpBufferPool.Chunk to = roomFor(0);
        if (to != null) {
            TcpFrame.write(to.address + to.end, kind, length, word0, word1);
            to.end += TcpFrame.HEADER_BYTES;
        }
        return to != null;
    }

    @Hot
    private TcpBufferPool.@Nullable Chunk roomFor(int length) {
        if (chunk == null) {
            chunk = buffers.take();
        }
        return chunk.capacity - chunk.end >= TcpFrame.HEADER_BYTES + length ? chunk : null;
    }

    void add(TcpRdma.Piece piece) {
        pieces.add(piece);
    }

    void oweAck() {
        acksOwed++;
    }

    /** Throws away what waits, and ends its puts. */
    void discard() {
        broken = true;
        flush();
        while (!unacknowledged.isEmpty()) {
            unacknowledged.remove().finish();
        }
    }

    void acknowledged(long count) throws IOException {
        if (count > unacknowledged.size()) {
            throw new IOException("it acknowledged puts that were never made");
        }
        for (long i = 0; i < count; i++) {
            unacknowledged.remove().finish();
        }
    }

    /** Writes as much as the socket takes, and tells whether that was anything. */
    @Hot(apart = true)
    boolean flush() {
        boolean moved = false;
        while (!isEmpty()) {
            if (acksOwed > 0 && appendHeader(TcpFrame.ACK, 0, acksOwed, 0)) {
                acksOwed = 0;
            }
            if (current == null && !pieces.isEmpty()) {
                begin(pieces.element());
            }
            TcpBufferPool.Chunk held = chunkInUse();
            TcpRdma.Piece piece = current;
            int limit = piece == null ? held.end : splice;
            long written = write(held, limit, piece);
            int ofFrames = (int) Math.min(written, limit - held.start);
            held.start += ofFrames;
            moved |= written > 0;
            if (piece != null) {
                piece.advance((int) (written - ofFrames));
            }
            if (held.start < limit || (piece != null && piece.remaining() > 0)) {
                return moved;
            }
            if (piece != null) {
                end(piece);
            }
            if (held.size() == 0) {
                buffers.giveBack(held);
                chunk = null;
            }
        }
        return moved;
    }

    private TcpBufferPool.Chunk chunkInUse() {
        return Objects.requireNonNull(chunk);
    }

    private void begin(TcpRdma.Piece piece) {
        if (appendHeader(
                piece.wantsAck() ? TcpFrame.PUT_AND_ACK : TcpFrame.PUT,
                piece.remaining(),
                piece.key(),
                piece.remoteOffset())) {
            current = pieces.remove();
            splice = chunkInUse().end;
        }
    }

    private void end(TcpRdma.Piece piece) {
        current = null;
        if (piece.wantsAck()) {
            unacknowledged.add(piece);
        } else {
            piece.finish();
        }
    }

    @Hot
    private long write(TcpBufferPool.Chunk frames, int limit, TcpRdma.@Nullable Piece piece) {
        long all = (long) limit - frames.start + (piece == null ? 0 : piece.remaining());
        if (broken) {
            return all;
        }
        try {
            int waiting = limit - frames.start;
            int body = piece == null ? 0 : piece.remaining();
            long written =
                    waiting == 0 ? 0 : socket.write(Memory.ALL, frames.address + frames.start, waiting, body > 0);
            return piece == null || body == 0 || written < waiting
                    ? written
                    : written + socket.write(piece.source().memory, piece.source().offset, body, false);
        } catch (IOException e) {
            // The reading side finds out whether the peer said goodbye first, and reports it as lost if not.
            broken = true;
            return all;
        }
    }
}
