package io.verbena.pml.ucx;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.RawMemory;
import java.lang.foreign.Arena;

/**
 * A reusable {@code ucp_request_param_t}, which UCX reads only during a call.
 *
 * <pre>
 * 0      4       8         16         24         32          40      48            56     64
 * | mask | flags | request | callback | datatype | user data | reply | memory type | info | memory handle
 * </pre>
 */
final class UcpRequestParam {
    // Values of ucs_memory_type_t.
    static final int HOST = 0;
    static final int CUDA = 1;

    private static final int BYTES = 128;
    private static final int FLAGS = 4;
    private static final int CALLBACK = 16;
    private static final int DATATYPE = 24;
    private static final int USER_DATA = 32;
    private static final int REPLY = 40;
    private static final int MEMORY_TYPE = 48;
    private static final int MEMORY_HANDLE = 64;
    private static final int HAS_CALLBACK = 1 << 1;
    private static final int HAS_USER_DATA = 1 << 2;
    private static final int HAS_DATATYPE = 1 << 3;
    private static final int HAS_FLAGS = 1 << 4;
    private static final int HAS_REPLY = 1 << 5;
    private static final int HAS_MEMORY_TYPE = 1 << 6;

    private static final int HAS_MEMORY_HANDLE = 1 << 8;
    private static final int NO_IMMEDIATE_COMPLETION = 1 << 16;

    /** {@code ucp_dt_make_contig(8)}. */
    private static final long WORD = Long.BYTES << 3;

    private final long address = Arena.global().allocate(BYTES, Long.BYTES).address();
    private int mask;

    UcpRequestParam reset() {
        mask = 0;
        return this;
    }

    /** Makes the call return a request even if it is done at once. */
    UcpRequestParam alwaysRequest() {
        mask |= NO_IMMEDIATE_COMPLETION;
        return this;
    }

    @Hot
    UcpRequestParam callback(long function, long userData) {
        mask |= HAS_CALLBACK | HAS_USER_DATA;
        RawMemory.putLong(address + CALLBACK, function);
        RawMemory.putLong(address + USER_DATA, userData);
        return this;
    }

    UcpRequestParam datatype(long datatype) {
        mask |= HAS_DATATYPE;
        RawMemory.putLong(address + DATATYPE, datatype);
        return memoryType(HOST);
    }

    UcpRequestParam memoryHandle(long handle) {
        mask |= HAS_MEMORY_HANDLE;
        RawMemory.putLong(address + MEMORY_HANDLE, handle);
        return memoryType(HOST);
    }

    /** Spares UCX from looking the buffer up, which for a datatype of ours is no address. */
    UcpRequestParam memoryType(int type) {
        mask |= HAS_MEMORY_TYPE;
        RawMemory.putInt(address + MEMORY_TYPE, type);
        return this;
    }

    /** For an atomic operation on 64 bits, which stores what it finds at an address. */
    UcpRequestParam word(long reply) {
        mask |= HAS_REPLY;
        RawMemory.putLong(address + REPLY, reply);
        return datatype(WORD);
    }

    UcpRequestParam flags(int flags) {
        mask |= HAS_FLAGS;
        RawMemory.putInt(address + FLAGS, flags);
        return this;
    }

    long address() {
        RawMemory.putInt(address, mask);
        return address;
    }
}
