package io.verbena.runtime.wireup;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.invoke.MethodHandle;

/** The connected socket that {@code PMI_FD} names. Java cannot wrap an inherited descriptor, so this calls libc. */
final class InheritedSocket implements PmiLink {
    private static final int EINTR = 4;
    private static final int MSG_NOSIGNAL = 0x4000;
    private static final StructLayout CALL_STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO = CALL_STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final MethodHandle RECEIVE = transferFunction("recv");
    private static final MethodHandle SEND = transferFunction("send");

    private final int descriptor;

    InheritedSocket(int descriptor) {
        this.descriptor = descriptor;
    }

    private static MethodHandle transferFunction(String name) {
        return Native.libc(
                name,
                FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT),
                Linker.Option.captureCallState("errno"));
    }

    @Override
    public int read(byte[] into) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(into.length);
            int count = transfer(RECEIVE, bytes, 0, arena);
            MemorySegment.copy(bytes, JAVA_BYTE, 0, into, 0, count);
            return count == 0 ? -1 : count;
        }
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment left = arena.allocateFrom(JAVA_BYTE, bytes);
            while (left.byteSize() > 0) {
                left = left.asSlice(transfer(SEND, left, MSG_NOSIGNAL, arena));
            }
        }
    }

    private int transfer(MethodHandle function, MemorySegment bytes, int flags, Arena arena) throws IOException {
        MemorySegment state = arena.allocate(CALL_STATE);
        while (true) {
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
    }

    /** Leaves the descriptor to the exit of the process, which inherited it and may share it with a script. */
    @Override
    public void close() {}
}
