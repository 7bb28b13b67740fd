package io.verbena.btl.openib.verbs;

import io.verbena.mca.VerbenaException;

/** The ways in which work fails that have a cause worth telling, under the names that libibverbs gives them. */
public enum CompletionStatus {
    IBV_WC_LOC_LEN_ERR(
            1, "A message did not fit its receive buffer. Give every rank the same btl_openib_receive_queues."),
    IBV_WC_LOC_QP_OP_ERR(
            2, "The device could not send, most often because its link went down. Check ibstat and dmesg."),
    IBV_WC_LOC_PROT_ERR(
            4, "A local buffer was no longer registered. Keep buffers allocated until their operations end."),
    IBV_WC_WR_FLUSH_ERR(
            5, "The connection had already failed, at this end or at the peer's. Look for an earlier error."),
    IBV_WC_REM_INV_REQ_ERR(
            9, "The peer refused the request. Check that both ranks have the same btl_openib_receive_queues and MTU."),
    IBV_WC_REM_ACCESS_ERR(
            10, "The peer's memory was not registered, as happens when a window or buffer is freed while in use."),
    IBV_WC_REM_OP_ERR(11, "The peer's device could not complete the request. Check dmesg on the peer's host."),
    IBV_WC_RETRY_EXC_ERR(
            12,
            "The peer's port did not answer: its process or host died, a cable or switch failed, or the two ports"
                    + " are on separate fabrics with one subnet ID. Check both with ibstat; on a congested fabric raise"
                    + " btl_openib_ib_timeout."),
    IBV_WC_RNR_RETRY_EXC_ERR(
            13,
            "The peer had no receive buffer for too long. Set btl_openib_ib_rnr_retry to 7, or use per-peer (P)"
                    + " queues in btl_openib_receive_queues."),
    IBV_WC_FATAL_ERR(19, "The device failed. Check dmesg, and the adapter's firmware."),
    IBV_WC_GENERAL_ERR(21, "The connection broke. Check the link with ibstat, and look in dmesg.");

    private final int code;
    private final String cause;

    CompletionStatus(int code, String cause) {
        this.code = code;
        this.cause = cause;
    }

    public int code() {
        return code;
    }

    /** Whether a link that went down for a moment can cause a status before the device's retries have run out. */
    public static boolean mayPass(int code) {
        return code == IBV_WC_WR_FLUSH_ERR.code || code == IBV_WC_LOC_QP_OP_ERR.code || code == IBV_WC_GENERAL_ERR.code;
    }

    /** Says what a status means, and gives its likely cause as the fix. */
    public static VerbenaException explain(int code) {
        for (CompletionStatus status : values()) {
            if (status.code == code) {
                return new VerbenaException(
                        "a work request ended with " + status + " (status " + code + ")", status.cause);
            }
        }
        return new VerbenaException(
                "a work request ended with status " + code, "Check ibstat and dmesg on both hosts.");
    }
}
