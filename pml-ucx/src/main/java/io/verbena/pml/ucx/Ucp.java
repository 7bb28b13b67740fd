package io.verbena.pml.ucx;

import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/**
 * The UCP functions of the message path, as in {@code ucp.h}. jucx would cost a microsecond and some garbage a message.
 * A function that starts an operation returns {@link #DONE}, a negative status, or a request.
 */
final class Ucp {
    static final long DONE = 0;
    static final byte OK = 0;
    static final byte IN_PROGRESS = 1;
    static final byte TRUNCATED = -9;
    static final byte CANCELED = -16;

    private static final SymbolLookup UCP = Library.symbols();
    private static final MethodHandle PROGRESS = Native.function(UCP, "ucp_worker_progress", int.class, long.class);
    private static final MethodHandle SEND = Native.function(
            UCP, "ucp_tag_send_nbx", long.class, long.class, long.class, long.class, long.class, long.class);
    private static final MethodHandle SEND_SYNC = Native.function(
            UCP, "ucp_tag_send_sync_nbx", long.class, long.class, long.class, long.class, long.class, long.class);
    private static final MethodHandle RECEIVE = Native.function(
            UCP,
            "ucp_tag_recv_nbx",
            long.class,
            long.class,
            long.class,
            long.class,
            long.class,
            long.class,
            long.class);
    private static final MethodHandle RECEIVE_MESSAGE = Native.function(
            UCP, "ucp_tag_msg_recv_nbx", long.class, long.class, long.class, long.class, long.class, long.class);
    private static final MethodHandle PROBE = Native.function(
            UCP, "ucp_tag_probe_nb", long.class, long.class, long.class, long.class, int.class, long.class);
    private static final MethodHandle STATUS = Native.getter(UCP, "ucp_request_check_status", byte.class, long.class);
    private static final MethodHandle TEST_RECEIVE =
            Native.getter(UCP, "ucp_tag_recv_request_test", byte.class, long.class, long.class);
    private static final MethodHandle CANCEL =
            Native.function(UCP, "ucp_request_cancel", void.class, long.class, long.class);
    private static final MethodHandle FREE = Native.function(UCP, "ucp_request_free", void.class, long.class);

    private Ucp() {}

    static int progress(long worker) {
        try {
            return (int) PROGRESS.invokeExact(worker);
        } catch (Throwable e) {
            throw Native.rethrown(e);
        }
    }

    static long send(long endpoint, long buffer, long count, long tag, long options, boolean synchronous) {
        try {
            return synchronous
                    ? (long) SEND_SYNC.invokeExact(endpoint, buffer, count, tag, options)
                    : (long) SEND.invokeExact(endpoint, buffer, count, tag, options);
        } catch (Throwable e) {
            throw Native.rethrown(e);
        }
    }

    static long receive(long worker, long buffer, long count, long tag, long mask, long options) {
        try {
            return (long) RECEIVE.invokeExact(worker, buffer, count, tag, mask, options);
        } catch (Throwable e) {
            throw Native.rethrown(e);
        }
    }

    static long receiveMessage(long worker, long buffer, long count, long message, long options) {
        try {
            return (long) RECEIVE_MESSAGE.invokeExact(worker, buffer, count, message, options);
        } catch (Throwable e) {
            throw Native.rethrown(e);
        }
    }

    /** The first message that matches, or 0. */
    static long probe(long worker, long tag, long mask, boolean remove, long info) {
        try {
            return (long) PROBE.invokeExact(worker, tag, mask, remove ? 1 : 0, info);
        } catch (Throwable e) {
            throw Native.rethrown(e);
        }
    }

    static byte status(long request) {
        try {
            return (byte) STATUS.invokeExact(request);
        } catch (Throwable e) {
            throw Native.rethrown(e);
        }
    }

    static byte testReceive(long request, long info) {
        try {
            return (byte) TEST_RECEIVE.invokeExact(request, info);
        } catch (Throwable e) {
            throw Native.rethrown(e);
        }
    }

    static void cancel(long worker, long request) {
        try {
            CANCEL.invokeExact(worker, request);
        } catch (Throwable e) {
            throw Native.rethrown(e);
        }
    }

    static void free(long request) {
        try {
            FREE.invokeExact(request);
        } catch (Throwable e) {
            throw Native.rethrown(e);
        }
    }

    static String describe(long status) {
        return Native.string(Native.call(UCP, "ucs_status_string", status));
    }
}
