package io.verbena.btl.openib.binding;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.platform.abi.Linux;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.linux.Libc;
import io.verbena.platform.linux.NativeLibrary;
import io.verbena.platform.memory.NativeCall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Calls the libraries of rdma-core, and turns their results into exceptions. */
@Hot
final class RdmaCore {
    private static @Nullable NativeLibrary verbs;

    private RdmaCore() {}

    /** Not a constant, since a class's initializer would bury the exception. */
    static synchronized NativeLibrary ibv() {
        if (verbs == null) {
            verbs = load(NativeVerbs.LIBRARY, "libibverbs1 and ibverbs-providers, or rdma-core");
        }
        return verbs;
    }

    static NativeLibrary rdmacm() {
        return load("librdmacm.so.1", "librdmacm1 or librdmacm");
    }

    static NativeLibrary load(String file, String packages) {
        try {
            return NativeLibrary.open(file);
        } catch (IllegalArgumentException e) {
            throw new VerbsException(
                    file + " cannot be loaded: it, or a library that it needs, is missing",
                    "Install it (" + packages + ").");
        }
    }

    /** Calls a function that returns a pointer, or null and errno. */
    static long create(NativeLibrary library, String function, Object... arguments) {
        long pointer = library.pointer(function, arguments);
        if (pointer <= 0) {
            throw failure(function, (int) -pointer);
        }
        return pointer;
    }

    /** The same for a verb that the header defines inline, through its pointer in {@code struct verbs_context}. */
    static long create(String name, long function, long context, long attributes) {
        try (Arena call = Arena.ofConfined()) {
            MemorySegment errno = call.allocate(JAVA_INT);
            long pointer = NativeCall.call(function, errno, context, attributes, 0, 0, 0);
            if (pointer == 0) {
                throw failure(name, errno.get(JAVA_INT, 0));
            }
            return pointer;
        }
    }

    /** Calls a function that returns 0, an error number, or -1 and errno. */
    static void run(NativeLibrary library, String function, Object... arguments) {
        check(function, library.status(function, arguments));
    }

    /**
     * Calls a verb that the header defines inline, through its pointer in {@code ibv_context.ops}. None of them blocks,
     * so it is called without the change of thread state that costs most of a native call.
     */
    static void post(String name, long function, long queue, long request, long failed) {
        check(name, (int) NativeCall.leaf(function, queue, request, failed));
    }

    static void check(String function, int result) {
        if (result != 0) {
            throw failure(function, Math.abs(result));
        }
    }

    private static VerbsException failure(String function, int errno) {
        String fix = switch (errno) {
            case Linux.ENOMEM ->
                "Raise the limit on locked memory (ulimit -l), or ask for less in btl_openib_receive_queues.";
            case Linux.EACCES, Linux.EPERM -> "Give this user access to the files in /dev/infiniband.";
            case Linux.ETIMEDOUT, Linux.ENETUNREACH, Linux.EHOSTUNREACH ->
                "Check that the two ports can reach each other, and that btl_openib_gid_index names the right address.";
            default -> "Check the port with ibv_devinfo, and look in dmesg for the driver's reason.";
        };
        return new VerbsException(function + " failed: " + Libc.strerror(errno), fix);
    }
}
