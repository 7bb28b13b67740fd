package io.verbena.btl.tcp;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.NativeCall;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;

/**
 * Moves bytes between one socket and memory, native or on the heap, by libc's calls. A channel would take thirty methods
 * and two locks for each, and copy an array through native memory. The collector waits for these calls, so none blocks.
 */
final class Stream {
    private static final int MSG_DONTWAIT = 0x40;
    private static final int MSG_NOSIGNAL = 0x4000;
    private static final int MSG_MORE = 0x8000;
    private static final int EINTR = 4;
    private static final int EAGAIN = 11;
    private static final int EFAULT = 14;
    private static final long SEND = NativeCall.libc("send");
    private static final long RECEIVE = NativeCall.libc("recv");

    private final Memory errno = Memory.ofLibrary(Arena.ofAuto().allocate(Integer.BYTES, Integer.BYTES));
    private final Descriptors descriptors;

    /** -1 once the channel is closed, since the number may then be another file's. */
    private int descriptor;

    Stream(SocketChannel socket, Descriptors descriptors) throws IOException {
        this.descriptors = descriptors;
        descriptor = descriptors.of(socket);
    }

    int descriptor() {
        return descriptor;
    }

    /** Call before the channel is closed. */
    void close() {
        if (descriptor >= 0) {
            descriptors.forget(descriptor);
            descriptor = -1;
        }
    }

    /** Returns how many bytes came, of at least one that are asked for. */
    @Hot
    int read(Memory into, long offset, int length) throws IOException {
        int result = NativeCall.transfer(RECEIVE, errno, descriptor, into, offset, length, MSG_DONTWAIT);
        if (result == 0) {
            throw new EOFException("it hung up");
        }
        return result > 0 ? result : result == -EAGAIN ? 0 : failed(-result);
    }

    /** Returns how many bytes the socket took. With {@code more}, they wait to share a packet with the next. */
    @Hot
    int write(Memory from, long offset, int length, boolean more) throws IOException {
        int flags = more ? MSG_DONTWAIT | MSG_NOSIGNAL | MSG_MORE : MSG_DONTWAIT | MSG_NOSIGNAL;
        int result = NativeCall.transfer(SEND, errno, descriptor, from, offset, length, flags);
        return result >= 0 ? result : failed(-result);
    }

    @Cold
    private int failed(int error) throws IOException {
        if (error == EAGAIN || error == EINTR) {
            return 0;
        }
        if (error == EFAULT) {
            throw new VerbenaException(
                    "MPI_ERR_BUFFER: a message's buffer is no longer all there, so TCP cannot move it.",
                    "If the buffer is a mapped file, do not cut the file short while it is in use.");
        }
        throw descriptor < 0 ? new ClosedChannelException() : new IOException(NativeCall.describe(error));
    }
}
