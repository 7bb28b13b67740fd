package io.verbena.btl.tcp;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.linux.NativeSocket;
import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.FragmentHandler;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one socket, and cuts its bytes into frames. The body of a put is read straight to where it belongs. */
final class Inbox {
    /** While a put is expected, reading further than this would pull its body into our buffer, to be copied again. */
    private static final int CAUTIOUS_READ = 4096;

    private final NativeSocket socket;
    private final Link link;
    private final TcpEndpoint endpoint;
    private final FragmentHandler handler;
    private final Buffers buffers;
    private final TcpRdma rdma;
    private Buffers.@Nullable Chunk partial;
    private long putKey;
    private long putOffset;
    private int putRemaining;
    private boolean putWantsAck;

    Inbox(NativeSocket socket, Link link, TcpEndpoint endpoint, TcpBtl btl) {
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
            Place place = rdma.placeOf(putKey, putOffset, putRemaining);
            int count = socket.read(place.memory, place.offset, putRemaining);
            if (count > 0) {
                advancePut(count);
            }
            return count > 0;
        }
        Buffers.Chunk chunk = partial != null ? partial : buffers.take();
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
    private void deliver(Buffers.Chunk chunk) throws IOException {

        while (chunk.size() >= Frame.HEADER_BYTES) {
            long at = chunk.address + chunk.start;
            int kind = Frame.kind(at);
            int length = Frame.length(at);
            if (kind != Frame.FRAGMENT) {
                chunk.start += Frame.HEADER_BYTES;
                control(chunk, kind, length, Frame.word0(at), Frame.word1(at));
            } else if (chunk.size() - Frame.HEADER_BYTES >= length) {
                chunk.start += Frame.HEADER_BYTES + length;
                handler.onFragment(
                        endpoint, Frame.word0(at), Frame.word1(at), Memory.ALL, at + Frame.HEADER_BYTES, length);
            } else {
                return;
            }
        }
    }

    private void control(Buffers.Chunk chunk, int kind, int length, long word0, long word1) throws IOException {
        switch (kind) {
            case Frame.PUT, Frame.PUT_AND_ACK -> {
                putKey = word0;
                putOffset = word1;
                putRemaining = length;
                putWantsAck = kind == Frame.PUT_AND_ACK;
                int here = Math.min(length, chunk.size());
                if (here > 0) {
                    Place place = rdma.placeOf(putKey, putOffset, length);
                    Copies.copy(Memory.ALL, chunk.address + chunk.start, place.memory, place.offset, here);
                    chunk.start += here;
                }
                advancePut(here);
            }
            case Frame.ACK -> link.acknowledged(word0);
            case Frame.GOODBYE -> endpoint.depart();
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

    private Buffers.Chunk withRoomForFrame(Buffers.Chunk chunk) throws IOException {
        int needed = Frame.HEADER_BYTES
                + (chunk.size() < Frame.HEADER_BYTES ? 0 : Frame.length(chunk.address + chunk.start));
        if (needed > chunk.capacity) {
            Buffers.Chunk larger = buffers.allocate(needed);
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
