package io.verbena.runtime.wireup.direct;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.mca.VerbenaException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.ClosedChannelException;

/**
 * The connected socket that {@code PMI_FD} names. Java cannot wrap an inherited descriptor, so this calls libc. It
 * blocks, and one thread may write while another reads.
 */
public final class InheritedSocket implements ByteChannel {
    private static final int EINTR = 4;
    private static final int MSG_NOSIGNAL = 0x4000;
    private static final StructLayout CALL_STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO = CALL_STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final MethodHandle RECEIVE = transferFunction("recv");
    private static final MethodHandle SEND = transferFunction("send");

    private final int descriptor;
    private volatile boolean open = true;

    /** Takes the value of {@code PMI_FD}. */
    public InheritedSocket(String descriptor) {
        try {
            this.descriptor = Integer.parseUnsignedInt(descriptor);
        } catch (NumberFormatException e) {
            throw new VerbenaException(
                    "PMI_FD must be the number of a file descriptor, but it is \"" + descriptor + "\".",
                    "Keep the variable as the launcher set it, or unset it to run as a single process.",
                    e);
        }
    }

    private static MethodHandle transferFunction(String name) {
        return Native.libc(
                name,
                FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT),
                Linker.Option.captureCallState("errno"));
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        if (!into.hasRemaining()) {
            return 0;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(into.remaining());
            int count = transfer(RECEIVE, bytes, 0, arena);
            into.put(bytes.asSlice(0, count).asByteBuffer());
            return count == 0 ? -1 : count;
        }
    }

    @Override
    public int write(ByteBuffer from) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(from.remaining()).copyFrom(MemorySegment.ofBuffer(from));
            int count = transfer(SEND, bytes, MSG_NOSIGNAL, arena);
            from.position(from.position() + count);
            return count;
        }
    }

    private int transfer(MethodHandle function, MemorySegment bytes, int flags, Arena arena) throws IOException {
        MemorySegment state = arena.allocate(CALL_STATE);
        while (open) {
            long count = Native.call(function, state, descriptor, bytes, bytes.byteSize(), flags);
            if (count >= 0) {
                return (int) count;
            }
            int errno = state.get(JAVA_INT, ERRNO);
            if (errno != EINTR) {
                MethodHandle describe = Native.libc("strerror", FunctionDescriptor.of(ADDRESS, JAVA_INT));
                throw new IOException("PMI_FD " + descriptor + ": " + Native.string(Native.call(describe, errno)));
            }
        }
        throw new ClosedChannelException();
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    /** Leaves the descriptor to the process's exit: Hydra takes an earlier hang-up for the end of the process. */
    @Override
    public void close() {
        open = false;
    }
}
