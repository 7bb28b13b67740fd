package io.verbena.btl.tcp;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.NativeCall;
import java.lang.foreign.Arena;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the links that have something to read, with one system call and a fraction of a selector's code. */
@Hot(onFirstUse = true)
final class Epoll {
    private static final int CLOEXEC = 0x80000;
    private static final int ADD = 1;
    private static final int DELETE = 2;
    private static final int READABLE = 1;
    private static final int BATCH = 64;

    /** Where the user's word lies in a {@code struct epoll_event}, which only x86-64 packs. */
    private static final int DATA = "amd64".equals(System.getProperty("os.arch")) ? 4 : 8;

    private static final int EVENT = DATA + Long.BYTES;
    private static final long CONTROL = NativeCall.libc("epoll_ctl");
    private static final long WAIT = NativeCall.libc("epoll_wait");

    private final int descriptor = (int) NativeCall.call(NativeCall.libc("epoll_create1"), CLOEXEC, 0, 0, 0, 0, 0);

    /** A batch for the kernel to fill, and after it one to pass to it. */
    private final Memory events = Memory.ofLibrary(Arena.ofAuto().allocate((BATCH + 1L) * EVENT, Long.BYTES));

    private @Nullable Link[] byDescriptor = {};

    void add(Link link) {
        int socket = link.descriptor();
        if (socket >= byDescriptor.length) {
            byDescriptor = Arrays.copyOf(byDescriptor, 2 * socket + 1);
        }
        byDescriptor[socket] = link;
        if (!control(ADD, socket)) {
            throw new VerbenaException(
                    "cannot watch another TCP connection with epoll.",
                    "Raise ulimit -n, or fs.epoll.max_user_watches.");
        }
    }

    void remove(Link link) {
        byDescriptor[link.descriptor()] = null;
        control(DELETE, link.descriptor());
    }

    private boolean control(int operation, int socket) {
        long event = (long) BATCH * EVENT;
        events.put(event, Integer.BYTES, READABLE);
        events.put(event + DATA, Long.BYTES, socket);
        return (int) NativeCall.call(CONTROL, descriptor, operation, socket, events.start() + event, 0, 0) == 0;
    }

    /** Reads once from each link that is ready, and returns how many were. */
    @Hot
    int read() {
        int ready = (int) NativeCall.call(WAIT, descriptor, events.start(), BATCH, 0, 0, 0);
        for (long i = 0; i < ready; i++) {
            Link link = byDescriptor[(int) events.get(i * EVENT + DATA, Long.BYTES)];
            if (link != null) {
                link.read();
            }
        }
        return Math.max(0, ready);
    }

    void close() {
        NativeCall.call(NativeCall.libc("close"), descriptor, 0, 0, 0, 0, 0);
    }
}
