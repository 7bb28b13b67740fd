package io.verbena.pml.ucx;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.linux.NativeLibrary;
import io.verbena.platform.memory.NativeCall;

/**
 * The UCP functions of the message path, as in {@code ucp.h}. jucx would cost a microsecond and some garbage a message.
 * A function that starts an operation returns {@link #DONE}, a negative status, or a request.
 */
@Hot
final class Ucp {
    static final long DONE = 0;
    static final byte OK = 0;
    static final byte IN_PROGRESS = 1;
    static final byte TRUNCATED = -9;
    static final byte CANCELED = -16;

    // The addresses of the functions. Not constants, so that this class can be compiled where there is no UCX.
    private static long progress;
    private static long send;
    private static long sendSync;
    private static long receive;
    private static long receiveMessage;
    private static long probe;
    private static long status;
    private static long testReceive;
    private static long cancel;
    private static long free;
    private static long flush;

    private Ucp() {}

    /** Call before any other method. */
    static void link(NativeLibrary ucp) {
        progress = ucp.address("ucp_worker_progress");
        send = ucp.address("ucp_tag_send_nbx");
        sendSync = ucp.address("ucp_tag_send_sync_nbx");
        receive = ucp.address("ucp_tag_recv_nbx");
        receiveMessage = ucp.address("ucp_tag_msg_recv_nbx");
        probe = ucp.address("ucp_tag_probe_nb");
        status = ucp.address("ucp_request_check_status");
        testReceive = ucp.address("ucp_tag_recv_request_test");
        cancel = ucp.address("ucp_request_cancel");
        free = ucp.address("ucp_request_free");
        flush = ucp.address("ucp_ep_flush_nbx");
    }

    static int progress(long worker) {
        return (int) NativeCall.call(progress, worker, 0, 0, 0, 0, 0);
    }

    static long send(long endpoint, long buffer, long count, long tag, long param, boolean synchronous) {
        return NativeCall.call(synchronous ? sendSync : send, endpoint, buffer, count, tag, param, 0);
    }

    static long receive(long worker, long buffer, long count, long tag, long mask, long param) {
        return NativeCall.call(receive, worker, buffer, count, tag, mask, param);
    }

    static long receiveMessage(long worker, long buffer, long count, long message, long param) {
        return NativeCall.call(receiveMessage, worker, buffer, count, message, param, 0);
    }

    /** The first message that matches, or 0. */
    static long probe(long worker, long tag, long mask, boolean remove, long info) {
        return NativeCall.call(probe, worker, tag, mask, remove ? 1 : 0, info, 0);
    }

    static byte status(long request) {
        return (byte) NativeCall.leaf(status, request, 0, 0);
    }

    static byte testReceive(long request, long info) {
        return (byte) NativeCall.leaf(testReceive, request, info, 0);
    }

    static void cancel(long worker, long request) {
        NativeCall.call(cancel, worker, request, 0, 0, 0, 0);
    }

    static void free(long request) {
        NativeCall.call(free, request, 0, 0, 0, 0, 0);
    }

    static long flush(long endpoint, long param) {
        return NativeCall.call(flush, endpoint, param, 0, 0, 0, 0);
    }

    /** Whether an operation has ended, given what its function returned. */
    static boolean hasEnded(long result) {
        return result <= 0 || status(result) != IN_PROGRESS;
    }

    /** Returns the status of an operation that has ended, and frees its request. */
    static long collect(long result) {
        if (result <= 0) {
            return result;
        }
        byte status = status(result);
        free(result);
        return status;
    }

    static String describe(long status) {
        return UcxLibrary.symbols().string("ucs_status_string", status);
    }
}
