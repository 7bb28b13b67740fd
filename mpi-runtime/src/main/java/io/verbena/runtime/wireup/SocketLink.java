package io.verbena.runtime.wireup;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.NativeCall;
import io.verbena.platform.memory.RawMemory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.Charset;

/**
 * The socket to a launcher, by libc's calls. The JDK cannot adopt a descriptor that the launcher has passed down, would
 * close the socket when the application interrupts a thread, and takes 30 ms to load its Unix sockets.
 */
final class SocketLink implements PmiLink {
    private static final int AF_UNIX = 1;
    private static final int STREAM_CLOSED_ON_EXEC = 1 | 0x80000;
    private static final int SOCKADDR_BYTES = 110;
    private static final int MSG_DONTWAIT = 0x40;
    private static final int MSG_NOSIGNAL = 0x4000;
    private static final int POLLIN = 1;
    private static final int POLLOUT = 4;
    private static final int SHUT_RDWR = 2;
    private static final int EINTR = 4;
    private static final int EAGAIN = 11;
    private static final long POLL = NativeCall.libc("poll");

    private final int descriptor;
    private final boolean own;
    private final Direction in = new Direction("recv", POLLIN);
    private final Direction out = new Direction("send", POLLOUT);

    private SocketLink(int descriptor, boolean own) {
        this.descriptor = descriptor;
        this.own = own;
    }

    /** Takes the socket that Hydra or Slurm has left open, and that they close when the process ends. */
    static SocketLink inherit(int descriptor) {
        return new SocketLink(descriptor, false);
    }

    static SocketLink connect(String path) {
        int socket = (int) NativeCall.call(NativeCall.libc("socket"), AF_UNIX, STREAM_CLOSED_ON_EXEC, 0, 0, 0, 0);
        byte[] name = path.getBytes(Charset.forName(System.getProperty("native.encoding")));
        String problem = socket < 0 ? "no socket can be made" : "the path is too long";
        if (socket >= 0 && Short.BYTES + name.length < SOCKADDR_BYTES) {
            Memory address = Memory.ofLibrary(Arena.global().allocate(SOCKADDR_BYTES, Long.BYTES));
            address.put(0, Short.BYTES, AF_UNIX);
            MemorySegment.copy(MemorySegment.ofArray(name), 0, address.segment(), Short.BYTES, name.length);
            SocketLink link = new SocketLink(socket, true);
            long connect = NativeCall.libc("connect");
            int result;
            // It blocks only while the daemon's backlog is full, when this rank has nothing else to do.
            do {
                result = NativeCall.transfer(connect, link.in.errno, socket, address, 0, SOCKADDR_BYTES, 0);
            } while (result == -EINTR);
            if (result == 0) {
                return link;
            }
            problem = NativeCall.describe(-result);
        }
        throw new VerbenaException(
                "cannot reach mpirun at " + path + ": " + problem,
                "Run the rank as mpirun's user, with that directory in sight. If no mpirun started this process,"
                        + " unset VERBENA_PMI_SOCKET.");
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        for (int sent = 0; sent < bytes.length; ) {
            sent += out.move(bytes, sent);
        }
    }

    @Override
    public int read(byte[] into) throws IOException {
        int count = in.move(into, 0);
        return count == 0 ? -1 : count;
    }

    /** Keeps the descriptor, which another thread may be about to use and whose number must not become a stranger's. */
    @Override
    public void close() {
        if (own) {
            NativeCall.call(NativeCall.libc("shutdown"), descriptor, SHUT_RDWR, 0, 0, 0, 0);
        }
    }

    /** One thread at a time uses each direction. */
    private final class Direction {
        private final long function;
        private final int event;
        private final Memory errno = Memory.ofLibrary(Arena.global().allocate(Integer.BYTES, Integer.BYTES));

        /** A {@code struct pollfd}. */
        private final long watch =
                Arena.global().allocate(Long.BYTES, Long.BYTES).address();

        Direction(String function, int event) {
            this.function = NativeCall.libc(function);
            this.event = event;
        }

        /** Waits in {@code poll}, since the collector would have to wait for a transfer that blocks. */
        int move(byte[] bytes, int from) throws IOException {
            Memory memory = Memory.of(MemorySegment.ofArray(bytes));
            while (true) {
                int result = NativeCall.transfer(
                        function, errno, descriptor, memory, from, bytes.length - from, MSG_DONTWAIT | MSG_NOSIGNAL);
                if (result >= 0) {
                    return result;
                }
                if (result != -EAGAIN && result != -EINTR) {
                    throw new IOException((own ? "" : "PMI_FD " + descriptor + ": ") + NativeCall.describe(-result));
                }
                RawMemory.putInt(watch, descriptor);
                RawMemory.putInt(watch + Integer.BYTES, event);
                NativeCall.call(POLL, watch, 1, -1, 0, 0, 0);
            }
        }
    }
}
