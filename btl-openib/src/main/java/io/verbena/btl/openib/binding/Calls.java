package io.verbena.btl.openib.binding;

import io.verbena.btl.openib.verbs.VerbsException;

/** Turns the results of C calls into exceptions. */
final class Calls {
    /** {@link NativeVerbs} has loaded it by the time that this is used. */
    static final Libraries.Ibverbs IBV = Libraries.verbs();

    private Calls() {}

    /** For a call that returns a pointer, or null and errno. */
    static long made(String call, long pointer) {
        if (pointer == 0) {
            throw failure(call, Libraries.errno());
        }
        return pointer;
    }

    /** For a call that returns 0, an error number, or -1 and errno. */
    static void check(String call, int result) {
        if (result != 0) {
            throw failure(call, result == -1 ? Libraries.errno() : Math.abs(result));
        }
    }

    static void makeNonBlocking(int descriptor) {
        check("fcntl", IBV.fcntl(descriptor, Abi.F_SETFL, IBV.fcntl(descriptor, Abi.F_GETFL, 0) | Abi.O_NONBLOCK));
    }

    static VerbsException failure(String call, int errno) {
        String fix = switch (errno) {
            case Abi.ENOMEM ->
                "Raise the limit on locked memory (ulimit -l), or ask for less in btl_openib_receive_queues.";
            case Abi.EACCES, Abi.EPERM -> "Give this user access to the files in /dev/infiniband.";
            case Abi.ETIMEDOUT, Abi.ENETUNREACH, Abi.EHOSTUNREACH ->
                "Check that the two ports can reach each other, and that btl_openib_gid_index names the right address.";
            default -> "Check the port with ibv_devinfo, and look in dmesg for the driver's reason.";
        };
        return new VerbsException(call + " failed: " + IBV.strerror(errno), fix);
    }
}
