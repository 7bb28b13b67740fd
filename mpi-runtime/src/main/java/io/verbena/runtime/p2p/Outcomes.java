package io.verbena.runtime.p2p;

import io.verbena.runtime.comm.PeerFailures;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import org.jspecify.annotations.Nullable;

/** Says what went wrong with an operation. */
public final class Outcomes {
    private Outcomes() {}

    /** The error that a finished operation ended in, if any. */
    public static @Nullable MpiError failureOf(Operation done, PeerFailures failures) {
        return done.outcome() == Outcome.OK ? null : describe(done, failures);
    }

    private static @Nullable MpiError describe(Operation done, PeerFailures failures) {
        return switch (done.outcome()) {
            case OK, CANCELLED -> null;
            case PROC_FAILED, PROC_FAILED_PENDING, REVOKED -> failures.errorFor(done.outcome());
            case TRUNCATED ->
                new MpiError(
                        ErrorClass.TRUNCATE,
                        "the message from rank " + done.source() + " with tag " + done.tag() + " is longer than the "
                                + done.bytes() + " bytes that the receive asked for");
            case BUFFER_LOST -> new MpiError(ErrorClass.BUFFER, BufferLostException.WHAT + " during the operation");
            case SENDER_BUFFER_LOST ->
                new MpiError(
                        ErrorClass.OTHER,
                        "rank " + done.source()
                                + " closed its buffer's arena, or its mapped file was cut short, before the message had left");
        };
    }
}
