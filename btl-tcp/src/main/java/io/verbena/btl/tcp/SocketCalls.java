package io.verbena.btl.tcp;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.verbena.mca.VerbenaException;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * libc's calls for long messages, with which a channel would copy an array through native memory, and make garbage for
 * the rest. The collector waits for these calls, so none of them blocks. Loaded with the first long message.
 */
@SuppressWarnings("restricted")
final class SocketCalls {
    private static final String DESCRIPTORS = "/proc/self/fd";

    private static final int MSG_DONTWAIT = 0x40;
    private static final int MSG_NOSIGNAL = 0x4000;
    private static final int MSG_MORE = 0x8000;
    private static final short AF_INET = 2;
    private static final short AF_INET6 = 10;
    private static final int SOCKADDR_BYTES = 128;

    // A struct msghdr, followed by its two struct iovec, each an address and a length.
    private static final int MESSAGE_PARTS = 16;
    private static final int MESSAGE_PART_COUNT = 24;
    private static final int PARTS = 56;
    private static final int PART_BYTES = 16;

    private static final Linker LINKER = Linker.nativeLinker();
    private static final MemorySegment SEND = function("send");
    private static final MemorySegment RECEIVE = function("recv");
    private static final MemorySegment SEND_PARTS = function("sendmsg");
    private static final MemorySegment RECEIVE_PARTS = function("recvmsg");
    private static final MemorySegment OWN_NAME = function("getsockname");
    private static final MemorySegment PEER_NAME = function("getpeername");

    /** One signature serves all, since each takes time to link and a function ignores what it has no parameter for. */
    private static final MethodHandle CALL = LINKER.downcallHandle(
            FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT), Linker.Option.critical(true));

    private record Ends(
            @Nullable SocketAddress own, @Nullable SocketAddress peer) {}

    private final Map<Ends, Integer> seen = new HashMap<>();
    private final MemorySegment message = Arena.ofAuto().allocate(PARTS + 2 * PART_BYTES, Long.BYTES);
    private final MemorySegment name = Arena.ofAuto().allocate(SOCKADDR_BYTES, Long.BYTES);
    private final MemorySegment nameLength = Arena.ofAuto().allocate(JAVA_INT);

    private static MemorySegment function(String name) {
        return LINKER.defaultLookup().findOrThrow(name);
    }

    /** A channel does not tell its descriptor, so this looks for the one that has the same two ends. */
    int descriptorOf(SocketChannel socket) throws IOException {
        Ends wanted = new Ends(socket.getLocalAddress(), socket.getRemoteAddress());
        Integer found = seen.get(wanted);
        if (found == null || !wanted.equals(endsOf(found))) {
            lookAtAllDescriptors();
            found = seen.get(wanted);
        }
        if (found == null) {
            throw new IOException("it is no longer connected");
        }
        return found;
    }

    private void lookAtAllDescriptors() throws IOException {
        String[] entries = new File(DESCRIPTORS).list();
        if (entries == null) {
            throw new VerbenaException(
                    "cannot list " + DESCRIPTORS + " to move a long message over TCP.",
                    "Raise ulimit -n, and see that procfs is mounted.");
        }
        seen.clear();
        for (String entry : entries) {
            int descriptor = Integer.parseInt(entry);
            seen.put(endsOf(descriptor), descriptor);
        }
    }

    private Ends endsOf(int descriptor) throws IOException {
        return new Ends(end(OWN_NAME, descriptor), end(PEER_NAME, descriptor));
    }

    private @Nullable InetSocketAddress end(MemorySegment function, int descriptor) throws IOException {
        nameLength.set(JAVA_INT, 0, SOCKADDR_BYTES);
        if ((int) call(function, descriptor, name, nameLength.address(), 0) != 0) {
            return null;
        }
        short family = name.get(JAVA_SHORT, 0);
        if (family != AF_INET && family != AF_INET6) {
            return null;
        }
        MemorySegment address = family == AF_INET ? name.asSlice(4, 4) : name.asSlice(8, 16);
        return new InetSocketAddress(
                InetAddress.getByAddress(address.toArray(JAVA_BYTE)),
                Short.toUnsignedInt(name.get(JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN), 2)));
    }

    /** Returns how many bytes the socket took. With {@code more}, they wait to share a packet with the next. */
    int send(int descriptor, MemorySegment from, int length, boolean more) {
        Objects.checkFromIndexSize(0, length, from.byteSize());
        return count(call(SEND, descriptor, from, length, MSG_DONTWAIT | MSG_NOSIGNAL | (more ? MSG_MORE : 0)));
    }

    /** Returns how many bytes came, or -1 at the end of the stream. */
    int receive(int descriptor, MemorySegment into, int length) {
        Objects.checkFromIndexSize(0, length, into.byteSize());
        long result = call(RECEIVE, descriptor, into, length, MSG_DONTWAIT);
        return result == 0 ? -1 : count(result);
    }

    /** Sends two ranges of native memory in one call. */
    int send(int descriptor, long first, int firstLength, long second, int secondLength) {
        setPart(0, first, firstLength);
        setPart(1, second, secondLength);
        return count(call(SEND_PARTS, descriptor, message, MSG_DONTWAIT | MSG_NOSIGNAL, 0));
    }

    int receive(int descriptor, long address, int length) {
        setPart(0, address, length);
        long result = call(RECEIVE_PARTS, descriptor, message, MSG_DONTWAIT, 0);
        return result == 0 ? -1 : count(result);
    }

    /** Makes this the message's last part. */
    private void setPart(long index, long address, int length) {
        message.set(JAVA_LONG, MESSAGE_PARTS, message.address() + PARTS);
        message.set(JAVA_LONG, MESSAGE_PART_COUNT, index + 1);
        message.set(JAVA_LONG, PARTS + index * PART_BYTES, address);
        message.set(JAVA_LONG, PARTS + index * PART_BYTES + Long.BYTES, length);
    }

    /**
     * Takes any error for "not now", since capturing errno makes garbage. A connection that has broken reports that
     * once, and then reads as ended.
     */
    private static int count(long result) {
        return (int) Math.max(0, result);
    }

    private long call(MemorySegment function, int first, MemorySegment second, long third, int fourth) {
        try {
            return (long) CALL.invokeExact(function, first, second, third, fourth);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }
}
