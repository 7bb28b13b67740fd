package io.verbena.pml.ucx;

import io.verbena.spi.memory.NativeCall;
import java.lang.foreign.SymbolLookup;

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
    private static final long PROGRESS = UCP.findOrThrow("ucp_worker_progress").address();
    private static final long SEND = UCP.findOrThrow("ucp_tag_send_nbx").address();
    private static final long SEND_SYNC =
            UCP.findOrThrow("ucp_tag_send_sync_nbx").address();
    private static final long RECEIVE = UCP.findOrThrow("ucp_tag_recv_nbx").address();
    private static final long RECEIVE_MESSAGE =
            UCP.findOrThrow("ucp_tag_msg_recv_nbx").address();
    private static final long PROBE = UCP.findOrThrow("ucp_tag_probe_nb").address();
    private static final long STATUS =
            UCP.findOrThrow("ucp_request_check_status").address();
    private static final long TEST_RECEIVE =
            UCP.findOrThrow("ucp_tag_recv_request_test").address();
    private static final long CANCEL = UCP.findOrThrow("ucp_request_cancel").address();
    private static final long FREE = UCP.findOrThrow("ucp_request_free").address();

    private Ucp() {}

    static int progress(long worker) {
        return (int) NativeCall.call(PROGRESS, worker, 0, 0, 0, 0, 0);
    }

    static long send(long endpoint, long buffer, long count, long tag, long options, boolean synchronous) {
        return NativeCall.call(synchronous ? SEND_SYNC : SEND, endpoint, buffer, count, tag, options, 0);
    }

    static long receive(long worker, long buffer, long count, long tag, long mask, long options) {
        return NativeCall.call(RECEIVE, worker, buffer, count, tag, mask, options);
    }

    static long receiveMessage(long worker, long buffer, long count, long message, long options) {
        return NativeCall.call(RECEIVE_MESSAGE, worker, buffer, count, message, options, 0);
    }

    /** The first message that matches, or 0. */
    static long probe(long worker, long tag, long mask, boolean remove, long info) {
        return NativeCall.call(PROBE, worker, tag, mask, remove ? 1 : 0, info, 0);
    }

    static byte status(long request) {
        return (byte) NativeCall.leaf(STATUS, request, 0, 0);
    }

    static byte testReceive(long request, long info) {
        return (byte) NativeCall.leaf(TEST_RECEIVE, request, info, 0);
    }

    static void cancel(long worker, long request) {
        NativeCall.call(CANCEL, worker, request, 0, 0, 0, 0);
    }

    static void free(long request) {
        NativeCall.call(FREE, request, 0, 0, 0, 0, 0);
    }

    static String describe(long status) {
        return Native.string(Native.call(UCP, "ucs_status_string", status));
    }
}
