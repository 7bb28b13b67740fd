package io.verbena.platform.linux;

import static io.verbena.platform.linux.NativeLibrary.LIBC;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.abi.Linux;
import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.NativeCall;
import io.verbena.platform.memory.RawMemory;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.BindException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * A stream socket, by libc's calls. A channel of the JDK's takes thirty methods and two locks for each transfer, copies
 * an array through native memory, is closed by the application's interrupts, and cannot adopt a descriptor.
 *
 * <p>One thread may read while another writes. The collector waits for a transfer, so none blocks.
 */
public final class NativeSocket implements AutoCloseable {
    private static final long SEND = NativeCall.libc("send");
    private static final long RECEIVE = NativeCall.libc("recv");
    private static final int NON_BLOCKING = Linux.SOCK_NONBLOCK | Linux.SOCK_CLOEXEC;

    private final int[] readErrno = new int[1];
    private final int[] writeErrno = new int[1];

    /** -1 once closed, since the number may then be another file's. */
    private int descriptor;

    /** Adopts an open socket. */
    public NativeSocket(int descriptor) {
        this.descriptor = descriptor;
    }

    /** Opens a TCP socket for addresses of this one's family. */
    public static NativeSocket tcp(InetAddress like) throws IOException {
        return new NativeSocket(check(LIBC.status("socket", familyOf(like), Linux.SOCK_STREAM | NON_BLOCKING, 0)));
    }

    /** Connects to a Unix socket, and waits while its backlog is full. */
    public static NativeSocket connectUnix(String path) throws IOException {
        byte[] address = sockaddr(path);
        int socket = check(LIBC.status("socket", Linux.AF_UNIX, Linux.SOCK_STREAM | Linux.SOCK_CLOEXEC, 0));
        int result = LIBC.status("connect", socket, address, address.length);
        if (result < 0) {
            PosixFile.close(socket);
            check(result);
        }
        return new NativeSocket(socket);
    }

    /** A {@code struct sockaddr_un}. */
    static byte[] sockaddr(String path) throws IOException {
        byte[] name = path.getBytes(Charset.forName(System.getProperty("native.encoding")));
        if (Linux.SOCKADDR_UN__SUN_PATH + name.length >= Linux.SIZEOF_SOCKADDR_UN) {
            throw new IOException("the path is too long");
        }
        return ByteBuffer.allocate(Linux.SIZEOF_SOCKADDR_UN)
                .order(ByteOrder.nativeOrder())
                .putShort(Linux.SOCKADDR__SA_FAMILY, (short) Linux.AF_UNIX)
                .put(Linux.SOCKADDR_UN__SUN_PATH, name)
                .array();
    }

    /** A {@code struct sockaddr_in} or {@code sockaddr_in6}, in the room of the latter. */
    public static byte[] sockaddr(InetAddress address, int port) {
        int family = familyOf(address);
        return ByteBuffer.allocate(Linux.SIZEOF_SOCKADDR_IN6)
                .putShort(Linux.SOCKADDR_IN__SIN_PORT, (short) port)
                .put(addressOffset(family), address.getAddress())
                .order(ByteOrder.nativeOrder())
                .putShort(Linux.SOCKADDR__SA_FAMILY, (short) family)
                .array();
    }

    private static int familyOf(InetAddress address) {
        return address instanceof Inet4Address ? Linux.AF_INET : Linux.AF_INET6;
    }

    private static int addressOffset(int family) {
        return family == Linux.AF_INET ? Linux.SOCKADDR_IN__SIN_ADDR : Linux.SOCKADDR_IN6__SIN6_ADDR;
    }

    int descriptor() {
        return descriptor;
    }

    /** Sets an option whose value is an {@code int}, such as {@link Linux#TCP_NODELAY}. */
    public void setOption(int level, int option, int value) throws IOException {
        byte[] bytes = ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.nativeOrder())
                .putInt(value)
                .array();
        check(LIBC.status("setsockopt", descriptor, level, option, bytes, bytes.length));
    }

    /** Port 0 leaves the choice to the kernel. Throws {@link BindException} if the address cannot be had. */
    public void bind(InetAddress address, int port) throws IOException {
        check(LIBC.status("bind", descriptor, sockaddr(address, port), Linux.SIZEOF_SOCKADDR_IN6));
    }

    /** Throws {@link BindException} if another socket that was bound to the port has begun to listen first. */
    public void listen(int backlog) throws IOException {
        check(LIBC.status("listen", descriptor, backlog));
    }

    /** Returns null if no connection is waiting. */
    public @Nullable NativeSocket accept() throws IOException {
        int accepted = LIBC.status("accept4", descriptor, 0, 0, NON_BLOCKING);
        return accepted == -Linux.EAGAIN || accepted == -Linux.ECONNABORTED ? null : new NativeSocket(check(accepted));
    }

    /** Starts to connect. The socket is writable once that has ended, and {@link #read} then throws if it failed. */
    public void connect(InetSocketAddress to) throws IOException {
        int result =
                LIBC.status("connect", descriptor, sockaddr(to.getAddress(), to.getPort()), Linux.SIZEOF_SOCKADDR_IN6);
        check(result == -Linux.EINPROGRESS ? 0 : result);
    }

    public InetSocketAddress localAddress() throws IOException {
        return addressBy("getsockname");
    }

    /** Throws once the connection has been reset. */
    public InetSocketAddress remoteAddress() throws IOException {
        return addressBy("getpeername");
    }

    private InetSocketAddress addressBy(String function) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(Linux.SIZEOF_SOCKADDR_IN6, Long.BYTES);
            MemorySegment length = arena.allocate(Integer.BYTES, Integer.BYTES);
            RawMemory.putInt(length.address(), Linux.SIZEOF_SOCKADDR_IN6);
            check(LIBC.status(function, descriptor, name, length));
            ByteBuffer fields = name.asByteBuffer();
            int port = fields.getChar(Linux.SOCKADDR_IN__SIN_PORT);
            int family = fields.order(ByteOrder.nativeOrder()).getShort(Linux.SOCKADDR__SA_FAMILY);
            byte[] address = new byte[family == Linux.AF_INET ? 4 : 16];
            fields.get(addressOffset(family), address);
            return new InetSocketAddress(InetAddress.getByAddress(address), port);
        }
    }

    /**
     * Reads into an array, or memory with a stable address. Returns how many bytes came, of at least one asked for.
     *
     * @throws EOFException at the end of the stream
     */
    @Hot
    public int read(Memory into, long offset, int length) throws IOException {
        int result = NativeCall.transfer(RECEIVE, readErrno, descriptor, into, offset, length, Linux.MSG_DONTWAIT);
        if (result == 0) {
            throw new EOFException("it hung up");
        }
        return result > 0 ? result : result == -Linux.EAGAIN ? 0 : failed(result);
    }

    /** Returns how many bytes the socket took. With {@code more}, they wait to share a packet with the next. */
    @Hot
    public int write(Memory from, long offset, int length, boolean more) throws IOException {
        int flags = Linux.MSG_DONTWAIT | Linux.MSG_NOSIGNAL | (more ? Linux.MSG_MORE : 0);
        int result = NativeCall.transfer(SEND, writeErrno, descriptor, from, offset, length, flags);
        return result >= 0 ? result : failed(result);
    }

    @Cold
    private static int failed(int result) throws IOException {
        if (result == -Linux.EFAULT) {
            throw new VerbenaException(
                    "MPI_ERR_BUFFER: a message's buffer is no longer all there, so TCP cannot move it.",
                    "If the buffer is a mapped file, do not cut the file short while it is in use.");
        }
        return result == -Linux.EAGAIN || result == -Linux.EINTR ? 0 : check(result);
    }

    /** Sleeps until {@link Linux#POLLIN} or {@link Linux#POLLOUT} holds, or a signal comes. */
    public void await(int event) {
        ByteBuffer pollfd = ByteBuffer.allocate(Linux.SIZEOF_POLLFD)
                .order(ByteOrder.nativeOrder())
                .putInt(descriptor)
                .putShort(Linux.POLLFD__EVENTS, (short) event);
        LIBC.call("poll", pollfd.array(), 1, -1);
    }

    /** Ends {@link Linux#SHUT_WR} or {@link Linux#SHUT_RDWR}, and keeps the descriptor. */
    public void shutdown(int directions) {
        LIBC.call("shutdown", descriptor, directions);
    }

    /** No other thread may be using the socket. */
    @Override
    public void close() {
        if (descriptor >= 0) {
            PosixFile.close(descriptor);
            descriptor = -1;
        }
    }

    private static int check(int result) throws IOException {
        if (result == -Linux.EADDRINUSE || result == -Linux.EADDRNOTAVAIL || result == -Linux.EACCES) {
            throw new BindException(Libc.strerror(-result));
        }
        if (result < 0) {
            throw new IOException(Libc.strerror(-result));
        }
        return result;
    }
}
