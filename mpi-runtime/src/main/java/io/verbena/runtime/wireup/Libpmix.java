package io.verbena.runtime.wireup;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.Libc;
import io.verbena.platform.linux.LocalHost;
import io.verbena.platform.linux.NativeLibrary;
import io.verbena.platform.memory.RawMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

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
    private static final short TYPE_STRING = 3;
    private static final short TYPE_INT = 6;
    private static final short TYPE_UINT32 = 14;
    private static final short TYPE_BYTES = 27;
    private static final byte SCOPE_GLOBAL = 3;

    private final NativeLibrary library;
    private final String namespace;
    private final int rank;

    /** Connects to the launcher's PMIx server. */
    Libpmix(NativeLibrary library) {
        this.library = library;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment self = arena.allocate(PROC_BYTES, 8);
            check("PMIx_Init", library.call("PMIx_Init", self, 0, 0));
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
            check("PMIx_Put of " + key, library.call("PMIx_Put", SCOPE_GLOBAL, key, value));
        }
    }

    /** Commits, and waits for the job. Slurm's server finds other hosts' values only if the fence collects them. */
    void commitAndFence() {
        check("PMIx_Commit", library.call("PMIx_Commit"));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment collect = flag("pmix.collect", arena);
            check("PMIx_Fence", library.call("PMIx_Fence", process(WHOLE_JOB, arena), 1, collect, 1));
        }
    }

    private static MemorySegment flag(String key, Arena arena) {
        MemorySegment info = arena.allocate(INFO_BYTES, 8);
        info.setString(0, key);
        info.set(JAVA_SHORT, INFO_VALUE, TYPE_BOOL);
        info.set(JAVA_BYTE, INFO_VALUE + VALUE_DATA, (byte) 1);
        return info;
    }

    /** A text of the job's, or null. */
    @Nullable
    String findText(String key) {
        MemorySegment value = find(key);
        if (value == null || value.get(JAVA_SHORT, 0) != TYPE_STRING) {
            return null;
        }
        String text = RawMemory.ALL.getString(value.get(JAVA_LONG, VALUE_DATA));
        Libc.free(value.get(JAVA_LONG, VALUE_DATA));
        Libc.free(value.address());
        return text;
    }

    /** Asks only this host's server, which would otherwise wait for a key that is missing. */
    private @Nullable MemorySegment find(String key) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(ADDRESS);
            int status = (int)
                    library.call("PMIx_Get", process(WHOLE_JOB, arena), key, flag("pmix.immediate", arena), 1, result);
            return status != 0 ? null : RawMemory.ALL.asSlice(result.get(JAVA_LONG, 0), VALUE_BYTES);
        }
    }

    byte[] bytes(int owner, String key) {
        MemorySegment value = value(owner, key);
        if (value.get(JAVA_SHORT, 0) != TYPE_BYTES) {
            throw unexpected(key, value);
        }
        MemorySegment data = RawMemory.ALL.asSlice(value.get(JAVA_LONG, VALUE_DATA), value.get(JAVA_LONG, VALUE_SIZE));
        byte[] bytes = data.toArray(JAVA_BYTE);
        Libc.free(data.address());
        Libc.free(value.address());
        return bytes;
    }

    int number(int owner, String key) {
        MemorySegment value = value(owner, key);
        short type = value.get(JAVA_SHORT, 0);
        if (type != TYPE_UINT32 && type != TYPE_INT) {
            throw unexpected(key, value);
        }
        int number = value.get(JAVA_INT, VALUE_DATA);
        Libc.free(value.address());
        return number;
    }

    /** Asks the launcher to end the whole job. */
    void abort(int status) {
        library.call("PMIx_Abort", status, "MPI job aborted", 0, 0);
    }

    void disconnect() {
        check("PMIx_Finalize", library.call("PMIx_Finalize", 0, 0));
    }

    private MemorySegment value(int owner, String key) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(ADDRESS);
            long status = library.call("PMIx_Get", process(owner, arena), key, 0, 0, result);
            check("PMIx_Get of " + key + (owner == WHOLE_JOB ? "" : " from rank " + owner), status);
            return RawMemory.ALL.asSlice(result.get(JAVA_LONG, 0), VALUE_BYTES);
        }
    }

    private MemorySegment process(int owner, Arena arena) {
        MemorySegment process = arena.allocate(PROC_BYTES, 8);
        process.setString(0, namespace);
        process.set(JAVA_INT, PROC_RANK, owner);
        return process;
    }

    private void check(String call, long status) {
        if ((int) status != 0) {
            throw failure(call + " failed with " + library.string("PMIx_Error_string", (int) status));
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
