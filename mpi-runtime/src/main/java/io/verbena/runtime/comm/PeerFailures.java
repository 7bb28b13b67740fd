package io.verbena.runtime.comm;

import io.verbena.mca.VerbenaException;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.instance.Instance;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.progress.Outcome;
import io.verbena.spi.progress.Poller;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides what follows when a transport loses a peer. The job ends, unless the application has asked for the errors of
 * some communicator that holds the peer. Then the operations that need it fail, each to its own error handler.
 * A fault-tolerant job always goes on, once its {@link Recovery} has confirmed the loss.
 */
public final class PeerFailures implements Poller, BiConsumer<Peer, VerbenaException> {
    private final Instance instance;
    private final Communicators communicators;
    private final Set<Peer> lost = new LinkedHashSet<>();
    private final ArrayDeque<Peer> unhandled = new ArrayDeque<>();
    private String cause = "a process that the operation needs has been lost";
    private boolean polled;
    private boolean reported;

    PeerFailures(Instance instance, Communicators communicators) {
        this.instance = instance;
        this.communicators = communicators;
    }

    /** See {@link ProcessContext#peerLost}. */
    @Override
    public void accept(Peer peer, VerbenaException why) {
        Recovery recovery = communicators.recovery();
        if (recovery != null && recovery.watches(peer) && !lost.contains(peer)) {
            recovery.suspect(peer, why);
            return;
        }
        if (!lost.add(peer)) {
            return;
        }
        if (!polled) {
            polled = true;
            instance.awaitLaunchersVerdict();
            instance.context().progress().add(this);
        }
        List<ErrorPolicy> policies = communicators.all().stream()
                .filter(comm -> comm.contains(peer))
                .map(CommCore::errorPolicy)
                .toList();
        if (!policies.contains(ErrorPolicy.RETURN) || policies.contains(ErrorPolicy.NO_RECOVERY)) {
            throw instance.context().fail(why);
        }
        cause = Objects.requireNonNull(why.getMessage());
        reported = false;
        // The transport is in mid-step, so the operations fail in a later poll.
        unhandled.add(peer);
    }

    @Override
    public int poll() {
        Peer peer = unhandled.poll();
        if (peer == null) {
            return 0;
        }
        fail(peer);
        return 1;
    }

    /** Takes a loss that is certain. Call outside any transport. */
    void confirm(Peer peer, String why) {
        if (lost.add(peer)) {
            cause = why;
            fail(peer);
        }
    }

    private void fail(Peer peer) {
        for (CommCore comm : communicators.all()) {
            if (comm.contains(peer)) {
                comm.lose(peer);
            }
        }
        instance.pml().failPeer(peer);
        Recovery recovery = communicators.recovery();
        if (recovery != null) {
            recovery.onLost(peer);
        }
    }

    /** A member may have been lost while a communicator was being made. */
    void applyTo(CommCore made) {
        for (Peer peer : lost) {
            if (made.contains(peer)) {
                made.lose(peer);
            }
        }
    }

    /** The error to give the application for a revocation or a loss. */
    public MpiError errorFor(Outcome outcome) {
        if (outcome == Outcome.REVOKED) {
            return new MpiError(ErrorClass.REVOKED, "the communicator has been revoked");
        }
        reported = true;
        return new MpiError(
                outcome == Outcome.PROC_FAILED_PENDING ? ErrorClass.PROC_FAILED_PENDING : ErrorClass.PROC_FAILED,
                cause);
    }

    /** The error for a loss that no call has met. A send that had completed may still have been lost with the peer. */
    public @Nullable MpiError unreported() {
        return lost.isEmpty() || reported ? null : errorFor(Outcome.PROC_FAILED);
    }
}
