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
    private int descriptor = -1;

    Stream(SocketChannel socket, TcpBtl btl) {
        this.socket = socket;
        this.btl = btl;
    }

    int read(ByteBuffer into) throws IOException {
        return unlessEnded(socket.read(into));
    }

    int read(Place into, int length) throws IOException {
        SocketCalls libc = calls();
        return unlessEnded(
                into.isNative()
                        ? libc.receive(descriptor, into.address(), length)
                        : libc.receive(descriptor, into.rest(), length));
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
        SocketCalls libc = calls();
        int waiting = limit - frames.start;
        if (body.isNative()) {
            return libc.send(descriptor, frames.bytes.address() + frames.start, waiting, body.address(), length);
        }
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
