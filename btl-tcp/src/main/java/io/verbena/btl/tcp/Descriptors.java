package io.verbena.btl.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.memory.NativeCall;
import io.verbena.platform.memory.RawMemory;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Finds the descriptors of channels, which do not tell them. Where the JDK is closed to us, it looks for the two ends. */
final class Descriptors {
    private static final String ALL = "/proc/self/fd";
    private static final short AF_INET = 2;
    private static final short AF_INET6 = 10;
    private static final int SOCKADDR_BYTES = 128;

    /** Those of links, which need not be looked at again. */
    private final BitSet taken = new BitSet();

    /** Valid until the channel is closed, before which {@link #forget} must be called. */
    int of(SocketChannel socket) throws IOException {
        int descriptor = RawMemory.descriptorOf(socket);
        if (descriptor < 0) {
            descriptor = search(socket.getLocalAddress(), socket.getRemoteAddress());
        }
        taken.set(descriptor);
        return descriptor;
    }

    void forget(int descriptor) {
        taken.clear(descriptor);
    }

    private int search(SocketAddress own, SocketAddress peer) throws IOException {
        String[] entries = new File(ALL).list();
        if (entries == null) {
            throw new VerbenaException(
                    "cannot list " + ALL + " to use a TCP connection.",
                    "Raise ulimit -n, and see that procfs is mounted.");
        }
        for (String entry : entries) {
            int descriptor = Integer.parseInt(entry);
            if (!taken.get(descriptor)
                    && own.equals(end("getsockname", descriptor))
                    && peer.equals(end("getpeername", descriptor))) {
                return descriptor;
            }
        }
        throw new IOException("it is no longer connected");
    }

    private static @Nullable InetSocketAddress end(String function, int descriptor) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(SOCKADDR_BYTES, Long.BYTES);
            MemorySegment length = arena.allocateFrom(JAVA_INT, SOCKADDR_BYTES);
            int failed = (int) NativeCall.leaf(NativeCall.libc(function), descriptor, name.address(), length.address());
            short family = name.get(JAVA_SHORT, 0);
            if (failed != 0 || (family != AF_INET && family != AF_INET6)) {
                return null;
            }
            MemorySegment address = family == AF_INET ? name.asSlice(4, 4) : name.asSlice(8, 16);
            return new InetSocketAddress(
                    InetAddress.getByAddress(address.toArray(JAVA_BYTE)),
                    Short.toUnsignedInt(name.get(JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN), 2)));
        }
    }
}
