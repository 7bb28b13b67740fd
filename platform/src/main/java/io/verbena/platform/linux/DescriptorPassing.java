package io.verbena.platform.linux;

import static io.verbena.platform.linux.NativeLibrary.LIBC;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.platform.abi.Linux;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Unix sockets that carry a descriptor, which the JDK's cannot. A name that starts with NUL is abstract. Results are minus {@code errno} on failure. */
final class DescriptorPassing {
    private static final int BACKLOG = 4096;
    private static final int CONTROL_BYTES = Linux.SIZEOF_CMSGHDR + Long.BYTES;

    private DescriptorPassing() {}

    static int listen(String name) {
        return open(name, true);
    }

    static int connect(String name) {
        return open(name, false);
    }

    private static int open(String name, boolean listening) {
        byte[] address;
        try {
            address = NativeSocket.sockaddr(name);
        } catch (IOException tooLong) {
            return -Linux.ENAMETOOLONG;
        }
        int socket = LIBC.status("socket", Linux.AF_UNIX, Linux.SOCK_STREAM | Linux.SOCK_CLOEXEC, 0);
        int result = socket < 0 ? socket : LIBC.status(listening ? "bind" : "connect", socket, address, address.length);
        result = result == 0 && listening ? LIBC.status("listen", socket, BACKLOG) : result;
        if (result < 0 && socket >= 0) {
            PosixFile.close(socket);
        }
        return result < 0 ? result : socket;
    }

    static int accept(int listener) {
        return LIBC.status("accept4", listener, 0, 0, Linux.SOCK_CLOEXEC);
    }

    static int write(int socket, byte[] bytes) {
        return LIBC.status("send", socket, bytes, bytes.length, Linux.MSG_NOSIGNAL);
    }

    /** What one write has sent, or nothing if that does not come in time. */
    static byte[] read(int socket, int most, int millis) {
        byte[] poll = ByteBuffer.allocate(Linux.SIZEOF_POLLFD)
                .order(ByteOrder.nativeOrder())
                .putInt(socket)
                .putShort(Linux.POLLFD__EVENTS, (short) Linux.POLLIN)
                .array();
        LIBC.status("poll", poll, 1, millis);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(most);
            return bytes.asSlice(0, Math.max(0, LIBC.status("recv", socket, bytes, most, Linux.MSG_DONTWAIT)))
                    .toArray(JAVA_BYTE);
        }
    }

    static int send(int socket, int descriptor) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment control = arena.allocate(CONTROL_BYTES, Long.BYTES);
            control.set(JAVA_LONG, 0, Linux.SIZEOF_CMSGHDR + Integer.BYTES);
            control.set(JAVA_INT, Linux.CMSGHDR__CMSG_LEVEL, Linux.SOL_SOCKET);
            control.set(JAVA_INT, Linux.CMSGHDR__CMSG_TYPE, Linux.SCM_RIGHTS);
            control.set(JAVA_INT, Linux.SIZEOF_CMSGHDR, descriptor);
            return LIBC.status("sendmsg", socket, message(control, arena), Linux.MSG_NOSIGNAL);
        }
    }

    /** Waits for a descriptor. */
    static int receive(int socket) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment control = arena.allocate(CONTROL_BYTES, Long.BYTES);
            int result = LIBC.status("recvmsg", socket, message(control, arena), Linux.MSG_CMSG_CLOEXEC);
            return result < 0
                    ? result
                    : control.get(JAVA_INT, Linux.CMSGHDR__CMSG_TYPE) == Linux.SCM_RIGHTS
                            ? control.get(JAVA_INT, Linux.SIZEOF_CMSGHDR)
                            : -Linux.ENOENT;
        }
    }

    /** A descriptor travels only along with a byte. */
    private static MemorySegment message(MemorySegment control, Arena arena) {
        MemorySegment vector = arena.allocate(Linux.SIZEOF_IOVEC, Long.BYTES);
        vector.set(JAVA_LONG, 0, arena.allocate(1).address());
        vector.set(JAVA_LONG, Linux.IOVEC__IOV_LEN, 1);
        MemorySegment message = arena.allocate(Linux.SIZEOF_MSGHDR, Long.BYTES);
        message.set(JAVA_LONG, Linux.MSGHDR__MSG_IOV, vector.address());
        message.set(JAVA_LONG, Linux.MSGHDR__MSG_IOVLEN, 1);
        message.set(JAVA_LONG, Linux.MSGHDR__MSG_CONTROL, control.address());
        message.set(JAVA_LONG, Linux.MSGHDR__MSG_CONTROLLEN, control.byteSize());
        return message;
    }
}
