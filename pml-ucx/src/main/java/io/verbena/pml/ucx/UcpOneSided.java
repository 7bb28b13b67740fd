package io.verbena.pml.ucx;

import io.verbena.platform.memory.NativeCall;

/** The UCP functions of windows, which return what those of {@link Ucp} do. UCX must have been loaded. */
final class UcpOneSided {
    static final int ADD = 0;
    static final int COMPARE_AND_SWAP = 2;

    private static final long PUT = UcxLibrary.symbols().address("ucp_put_nbx");
    private static final long GET = UcxLibrary.symbols().address("ucp_get_nbx");
    private static final long ATOMIC = UcxLibrary.symbols().address("ucp_atomic_op_nbx");

    private UcpOneSided() {}

    static long move(boolean put, long endpoint, long buffer, long length, long address, long key, long param) {
        return NativeCall.call(put ? PUT : GET, endpoint, buffer, length, address, key, param);
    }

    static long atomic(long endpoint, int operation, long operand, long address, long key, long param) {
        return NativeCall.call(ATOMIC, endpoint, operation, operand, 1, address, key, param);
    }
}
