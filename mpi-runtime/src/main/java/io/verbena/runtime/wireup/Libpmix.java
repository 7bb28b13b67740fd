package io.verbena.runtime.wireup;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.LocalHost;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** The client calls of libpmix. The layouts are those of {@code pmix_common.h}, unchanged since version 2. */
final class Libpmix {
    /** As a rank: the job as a whole. */
    static final int WHOLE_JOB = -2;

    // pmix_proc_t is { char nspace[256]; uint32_t rank; }
    private static final int PROC_RANK = 256;
    private static final int PROC_BYTES = 260;

    // pmix_value_t is { uint16_t type; union { ...; struct { char *bytes; size_t size; } } data; }
    private static final int VALUE_DATA = 8;
    private static final int VALUE_SIZE = 16;
    private static final int VALUE_BYTES = 32;

    // pmix_info_t is { char key[512]; uint32_t flags; pmix_value_t value; }
    private static final int INFO_VALUE = 520;
    private static final int INFO_BYTES = INFO_VALUE + VALUE_BYTES;

    private static final short TYPE_BOOL = 1;
    private static final short TYPE_INT = 6;
    private static final short TYPE_UINT32 = 14;
    private static final short TYPE_BYTES = 27;
    private static final byte SCOPE_GLOBAL = 3;

    private final SymbolLookup library;
    private final MethodHandle get;
    private final MethodHandle free = Native.libc("free", FunctionDescriptor.ofVoid(ADDRESS));
    private final String namespace;
    private final int rank;

    /** Connects to the launcher's PMIx server. */
    Libpmix(SymbolLookup library) {
        this.library = library;
        get = function("PMIx_Get", ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment self = arena.allocate(PROC_BYTES, 8);
            MethodHandle init = function("PMIx_Init", ADDRESS, ADDRESS, JAVA_LONG);
            check("PMIx_Init", Native.call(init, self, MemorySegment.NULL, 0L));
            namespace = self.getString(0);
            rank = self.get(JAVA_INT, PROC_RANK);
        }
    }

    String namespace() {
        return namespace;
    }

    int rank() {
        return rank;
    }

    void put(String key, byte[] bytes) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(VALUE_BYTES, 8);
            value.set(JAVA_SHORT, 0, TYPE_BYTES);
            value.set(ADDRESS, VALUE_DATA, arena.allocateFrom(JAVA_BYTE, bytes));
            value.set(JAVA_LONG, VALUE_SIZE, bytes.length);
            MethodHandle put = function("PMIx_Put", JAVA_BYTE, ADDRESS, ADDRESS);
            check("PMIx_Put of " + key, Native.call(put, SCOPE_GLOBAL, arena.allocateFrom(key), value));
        }
    }

    /** Commits, and waits for the job. Slurm's server finds other hosts' values only if the fence collects them. */
    void commitAndFence() {
        check("PMIx_Commit", Native.call(function("PMIx_Commit")));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment collect = arena.allocate(INFO_BYTES, 8);
            collect.setString(0, "pmix.collect");
            collect.set(JAVA_SHORT, INFO_VALUE, TYPE_BOOL);
            collect.set(JAVA_BYTE, INFO_VALUE + VALUE_DATA, (byte) 1);
            MethodHandle fence = function("PMIx_Fence", ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG);
            check("PMIx_Fence", Native.call(fence, process(WHOLE_JOB, arena), 1L, collect, 1L));
        }
    }

    byte[] bytes(int owner, String key) {
        MemorySegment value = value(owner, key);
        if (value.get(JAVA_SHORT, 0) != TYPE_BYTES) {
            throw unexpected(key, value);
        }
        MemorySegment data = Native.at(value.get(JAVA_LONG, VALUE_DATA), value.get(JAVA_LONG, VALUE_SIZE));
        byte[] bytes = data.toArray(JAVA_BYTE);
        Native.call(free, data);
        Native.call(free, value);
        return bytes;
    }

    int number(int owner, String key) {
        MemorySegment value = value(owner, key);
        short type = value.get(JAVA_SHORT, 0);
        if (type != TYPE_UINT32 && type != TYPE_INT) {
            throw unexpected(key, value);
        }
        int number = value.get(JAVA_INT, VALUE_DATA);
        Native.call(free, value);
        return number;
    }

    /** Asks the launcher to end the whole job. */
    void abort(int status) {
        try (Arena arena = Arena.ofConfined()) {
            MethodHandle abort = function("PMIx_Abort", JAVA_INT, ADDRESS, ADDRESS, JAVA_LONG);
            Native.call(abort, status, arena.allocateFrom("MPI job aborted"), MemorySegment.NULL, 0L);
        }
    }

    void disconnect() {
        check("PMIx_Finalize", Native.call(function("PMIx_Finalize", ADDRESS, JAVA_LONG), MemorySegment.NULL, 0L));
    }

    private MemorySegment value(int owner, String key) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(ADDRESS);
            long status =
                    Native.call(get, process(owner, arena), arena.allocateFrom(key), MemorySegment.NULL, 0L, result);
            check("PMIx_Get of " + key + (owner == WHOLE_JOB ? "" : " from rank " + owner), status);
            return Native.at(result.get(JAVA_LONG, 0), VALUE_BYTES);
        }
    }

    private MemorySegment process(int owner, Arena arena) {
        MemorySegment process = arena.allocate(PROC_BYTES, 8);
        process.setString(0, namespace);
        process.set(JAVA_INT, PROC_RANK, owner);
        return process;
    }

    private MethodHandle function(String name, MemoryLayout... parameters) {
        return Native.function(library, name, FunctionDescriptor.of(JAVA_INT, parameters));
    }

    private void check(String call, long status) {
        if (status != 0) {
            MethodHandle describe =
                    Native.function(library, "PMIx_Error_string", FunctionDescriptor.of(ADDRESS, JAVA_INT));
            throw failure(call + " failed with " + Native.string(Native.call(describe, (int) status)));
        }
    }

    private static VerbenaException unexpected(String key, MemorySegment value) {
        return failure("PMIx gave " + key + " the unexpected type " + value.get(JAVA_SHORT, 0));
    }

    private static VerbenaException failure(String what) {
        return new VerbenaException(
                what + " on host " + LocalHost.name() + ".",
                "Look for an earlier error from another rank. If there is none, set " + PmixWireUp.LIBRARY.name()
                        + " to the libpmix that the launcher was built with, or use srun --mpi=pmi2 or mpirun.");
    }
}
