package io.verbena.platform.linux;

import static io.verbena.platform.linux.NativeLibrary.LIBC;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.abi.Architecture;
import io.verbena.platform.abi.Linux;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.NativeCall;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the sockets that are ready, with one system call and no garbage. One thread at a time may call.
 *
 * @param <T> what stands for a socket
 */
@Hot(onFirstUse = true)
public final class Epoll<T> implements AutoCloseable {
    private static final int BATCH = 64;
    private static final int DATA = Architecture.CURRENT.epollEventData();
    private static final int EVENT = DATA + Long.BYTES;
    private static final long WAIT = NativeCall.libc("epoll_wait");

    private final int descriptor = check(LIBC.status("epoll_create1", Linux.EPOLL_CLOEXEC));
    private final Memory events = Memory.of(MemorySegment.ofArray(new long[BATCH * EVENT / Long.BYTES]));
    private final int[] errno = new int[1];
    private @Nullable Object[] byDescriptor = {};

    /** Watches a socket for {@link Linux#EPOLLIN} or {@link Linux#EPOLLOUT}, in place of what it was watched for. */
    public void watch(NativeSocket socket, int event, T attachment) {
        int watched = socket.descriptor();
        if (watched >= byDescriptor.length) {
            byDescriptor = Arrays.copyOf(byDescriptor, 2 * watched + 1);
        }
        ByteBuffer wanted = ByteBuffer.allocate(EVENT)
                .order(ByteOrder.nativeOrder())
                .putInt(event)
                .putLong(DATA, watched);
        int operation = byDescriptor[watched] == null ? Linux.EPOLL_CTL_ADD : Linux.EPOLL_CTL_MOD;
        check(LIBC.status("epoll_ctl", descriptor, operation, watched, wanted.array()));
        byDescriptor[watched] = attachment;
    }

    /** Call before a socket that is watched is closed. */
    public void remove(NativeSocket socket) {
        byDescriptor[socket.descriptor()] = null;
        LIBC.call("epoll_ctl", descriptor, Linux.EPOLL_CTL_DEL, socket.descriptor(), 0);
    }

    /** Returns at once, with how many sockets are {@link #ready}. */
    @Hot
    public int poll() {
        return Math.max(0, NativeCall.transfer(WAIT, errno, descriptor, events, 0, BATCH, 0));
    }

    /** One of those that the last poll found; null if it has been removed since. */
    @Hot
    @SuppressWarnings("unchecked") // Only watch stores them.
    public @Nullable T ready(int index) {
        return (T) byDescriptor[(int) events.get((long) index * EVENT + DATA, Long.BYTES)];
    }

    @Override
    public void close() {
        PosixFile.close(descriptor);
    }

    private static int check(int result) {
        if (result < 0) {
            throw new VerbenaException(
                    "cannot watch another TCP connection with epoll: " + Libc.strerror(-result) + ".",
                    "Raise ulimit -n, or fs.epoll.max_user_watches.");
        }
        return result;
    }
}
