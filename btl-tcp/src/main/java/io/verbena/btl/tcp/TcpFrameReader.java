package io.verbena.btl.tcp;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.linux.NativeSocket;
import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.FragmentHandler;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one socket, and cuts its bytes into frames. The body of a put is read straight to where it belongs. */
final class TcpFrameReader {
    /** While a put is expected, reading further than this would pull its body into our buffer, to be copied again. */
    private static final int CAUTIOUS_READ = 4096;

    private final NativeSocket socket;
    private final TcpLink link;
    private final TcpEndpoint endpoint;
    private final FragmentHandler handler;
    private final TcpBufferPool buffers;
    private final TcpRdma rdma;
    private TcpBufferPool.@Nullable Chunk partial;
    private long putKey;
    private long putOffset;
    private int putRemaining;
    private boolean putWantsAck;

    TcpFrameReader(NativeSocket socket, TcpLink link, TcpEndpoint endpoint, TcpBtl btl) {
        this.socket = socket;
        this.link = link;
        this.endpoint = endpoint;
        handler = btl.handler();
        buffers = btl.buffers();
        rdma = btl.rdma();
    }

    /** Reads once and delivers what that completes. Tells whether there was anything. */
    @Hot(apart = true)
    boolean read() throws IOException {
        if (putRemaining > 0) {
            BufferPosition position = rdma.positionOf(putKey, putOffset, putRemaining);
            int count = socket.read(position.memory, position.offset, putRemaining);
            if (count > 0) {
                advancePut(count);
            }
            return count > 0;
        }
        TcpBufferPool.Chunk chunk = partial != null ? partial : buffers.take();
        int limit = chunk.end == 0 && rdma.expectsPuts() ? Math.min(CAUTIOUS_READ, chunk.capacity) : chunk.capacity;
        int count = socket.read(Memory.ALL, chunk.address + chunk.end, limit - chunk.end);
        chunk.end += count;
        if (count > 0) {
            deliver(chunk);
        }
        if (chunk.size() == 0) {
            buffers.giveBack(chunk);
            partial = null;
        } else if (count > 0) {
            partial = withRoomForFrame(chunk);
        }
        return count > 0;
    }

    @Hot
    private void deliver(TcpBufferPool.Chunk chunk) throws IOException {

        while (chunk.size() >= TcpFrame.HEADER_BYTES) {
            long at = chunk.address + chunk.start;
            int kind = TcpFrame.kind(at);
            int length = TcpFrame.length(at);
            if (kind != TcpFrame.FRAGMENT) {
                chunk.start += TcpFrame.HEADER_BYTES;
                control(chunk, kind, length, TcpFrame.word0(at), TcpFrame.word1(at));
            } else if (chunk.size() - TcpFrame.HEADER_BYTES >= length) {
                chunk.start += TcpFrame.HEADER_BYTES + length;
                handler.onFragment(
                        endpoint,
                        TcpFrame.word0(at),
                        TcpFrame.word1(at),
                        Memory.ALL,
                        at + TcpFrame.HEADER_BYTES,
                        length);
            } else {
                return;
            }
        }
    }

    private void control(TcpBufferPool.Chunk chunk, int kind, int length, long word0, long word1) throws IOException {
        switch (kind) {
            case TcpFrame.PUT, TcpFrame.PUT_AND_ACK -> {
                putKey = word0;
                putOffset = word1;
                putRemaining = length;
                putWantsAck = kind == TcpFrame.PUT_AND_ACK;
                int here = Math.min(length, chunk.size());
                if (here > 0) {
                    BufferPosition position = rdma.positionOf(putKey, putOffset, length);
                    Copies.copy(Memory.ALL, chunk.address + chunk.start, position.memory, position.offset, here);
                    chunk.start += here;
                }
                advancePut(here);
            }
            case TcpFrame.ACK -> link.acknowledged(word0);
            case TcpFrame.GOODBYE -> endpoint.depart();
            default -> throw new IOException("it sent a frame of the unknown kind " + kind);
        }
    }

    private void advancePut(int count) {
        putOffset += count;
        putRemaining -= count;
        if (putRemaining == 0 && putWantsAck) {
            link.oweAck();
        }
    }

    private TcpBufferPool.Chunk withRoomForFrame(TcpBufferPool.Chunk chunk) throws IOException {
        int needed = TcpFrame.HEADER_BYTES
                + (chunk.size() < TcpFrame.HEADER_BYTES ? 0 : TcpFrame.length(chunk.address + chunk.start));
        if (needed > chunk.capacity) {
            TcpBufferPool.Chunk larger = buffers.allocate(needed);
            chunk.moveTo(larger);
            buffers.giveBack(chunk);
            return larger;
        }
        if (needed > chunk.capacity - chunk.start) {
            chunk.moveTo(chunk);
        }
        return chunk;
    }
}
