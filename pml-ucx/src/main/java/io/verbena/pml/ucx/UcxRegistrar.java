package io.verbena.pml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.rcache.Registrar;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Maps host memory in one UCX context, which registers it with each of its devices. */
final class UcxRegistrar implements Registrar {
    /** The fields of {@code ucp_mem_map_params_t}: address, length, flags and memory type. */
    private static final long FIELDS = 0b10111;

    private static final int ALLOCATE = 1 << 1;
    private static final int PARAMETER_WORDS = 16;

    private final UcxWorker worker;

    UcxRegistrar(UcxWorker worker) {
        this.worker = worker;
    }

    /** A {@code ucp_mem_h}, which is the local key. A peer needs a packed key, and no number. */
    private record Mapping(long context, long localKey) implements Pinned {
        @Override
        public long remoteKey() {
            return 0;
        }

        @Override
        public void close() {
            UcxLibrary.symbols().call("ucp_mem_unmap", context, localKey);
        }
    }

    /** UCX asks for every right, whatever it is told. */
    @Override
    public @Nullable Pinned pin(long address, long length, boolean writable) {
        return map(address, length, 0);
    }

    /** Has UCX allocate the memory too. Returns null if it cannot. */
    @Nullable
    Pinned allocate(long length) {
        return map(0, length, ALLOCATE);
    }

    static long addressOf(long handle) {
        try (Arena arena = Arena.ofConfined()) {
            // A ucp_mem_attr_t that asks for its first field.
            MemorySegment attributes = arena.allocateFrom(JAVA_LONG, Arrays.copyOf(new long[] {1}, PARAMETER_WORDS));
            UcxLibrary.symbols().call("ucp_mem_query", handle, attributes);
            return attributes.getAtIndex(JAVA_LONG, 1);
        }
    }

    /** The key that a peer unpacks to reach a mapping. Empty if UCX cannot make one. */
    byte[] packKey(long handle) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(JAVA_LONG);
            MemorySegment size = arena.allocate(JAVA_LONG);
            if ((byte) UcxLibrary.symbols().call("ucp_rkey_pack", worker.context(), handle, buffer, size) != Ucp.OK) {
                return new byte[0];
            }
            byte[] key = RawMemory.ALL
                    .asSlice(buffer.get(JAVA_LONG, 0), size.get(JAVA_LONG, 0))
                    .toArray(JAVA_BYTE);
            UcxLibrary.symbols().call("ucp_rkey_buffer_release", buffer.get(JAVA_LONG, 0));
            return key;
        }
    }

    private @Nullable Pinned map(long address, long length, int flags) {
        // A failure leads to another way, so it is not for the user's eyes.
        try (Arena arena = Arena.ofConfined();
                var _ = worker.logHandler().listen()) {
            MemorySegment fields = arena.allocateFrom(
                    JAVA_LONG, Arrays.copyOf(new long[] {FIELDS, address, length, flags}, PARAMETER_WORDS));
            MemorySegment handle = arena.allocate(JAVA_LONG);
            return (byte) UcxLibrary.symbols().call("ucp_mem_map", worker.context(), fields, handle) == Ucp.OK
                    ? new Mapping(worker.context(), handle.get(JAVA_LONG, 0))
                    : null;
        }
    }
}
