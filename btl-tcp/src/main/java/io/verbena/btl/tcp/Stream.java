package io.verbena.btl.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;

/** Moves bytes between one socket and memory, native or on the heap, with no copy of ours. No call blocks. */
final class Stream {
    private final SocketChannel socket;
    private final TcpBtl btl;
    private final Buffers buffers;
    private final ByteBuffer[] gather = new ByteBuffer[2];
    private int descriptor = -1;

    Stream(SocketChannel socket, TcpBtl btl) {
        this.socket = socket;
        this.btl = btl;
        buffers = btl.buffers();
    }

    int read(ByteBuffer into) throws IOException {
        return unlessEnded(socket.read(into));
    }

    int read(Place into, int length) throws IOException {
        return into.isNative()
                ? read(buffers.window(into.address(), length))
                : unlessEnded(calls().receive(descriptor, into.rest(), length));
    }

    private static int unlessEnded(int count) throws EOFException {
        if (count < 0) {
            throw new EOFException("it hung up");
        }
        return count;
    }

    /** Writes a chunk's bytes up to {@code limit}, and returns how many the socket took. */
    int write(Buffers.Chunk frames, int limit) throws IOException {
        return socket.write(frames.view(frames.start, limit));
    }

    /** The same, with a body after them. */
    long write(Buffers.Chunk frames, int limit, Place body, int length) throws IOException {
        if (body.isNative()) {
            gather[0] = frames.view(frames.start, limit);
            gather[1] = buffers.window(body.address(), length);
            return socket.write(gather);
        }
        SocketCalls libc = calls();
        int waiting = limit - frames.start;
        MemorySegment first = frames.start == 0 ? frames.bytes : frames.bytes.asSlice(frames.start);
        long written = waiting == 0 ? 0 : libc.send(descriptor, first, waiting, length > 0);
        return written < waiting ? written : written + libc.send(descriptor, body.rest(), length, false);
    }

    private SocketCalls calls() throws IOException {
        // Once the channel is closed, the number may be another file's.
        if (!socket.isOpen()) {
            throw new ClosedChannelException();
        }
        if (descriptor < 0) {
            descriptor = btl.socketCalls().descriptorOf(socket);
        }
        return btl.socketCalls();
    }
}
