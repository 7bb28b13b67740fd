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
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides what follows when a transport loses a peer. The job ends, unless the application has asked for the errors of
 * some communicator that holds the peer. Then the operations that need it fail, each to its own error handler.
 */
public final class PeerFailures implements Poller, BiConsumer<Peer, VerbenaException> {
    private final Instance instance;
    private final Communicators communicators;
    private final Set<Peer> lost = new HashSet<>();
    private final ArrayDeque<Peer> unhandled = new ArrayDeque<>();
    private String cause = "";
    private boolean reported;

    PeerFailures(Instance instance, Communicators communicators) {
        this.instance = instance;
        this.communicators = communicators;
    }

    /** See {@link ProcessContext#peerLost}. */
    @Override
    public void accept(Peer peer, VerbenaException why) {
        if (!lost.add(peer)) {
            return;
        }
        if (lost.size() == 1) {
            instance.awaitLaunchersVerdict();
            instance.context().progress().add(this);
        }
        List<ErrorPolicy> policies = communicators.all().stream()
                .filter(comm -> comm.contains(peer))
                .map(Communicator::errorPolicy)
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
        for (Communicator comm : communicators.all()) {
            if (comm.contains(peer)) {
                comm.lose(peer);
            }
        }
        instance.pml().failPeer(peer);
        return 1;
    }

    /** The error to give the application for {@link Outcome#REVOKED} or {@link Outcome#PROC_FAILED}. */
    public MpiError errorFor(Outcome outcome) {
        if (outcome == Outcome.REVOKED) {
            return new MpiError(ErrorClass.REVOKED, "the communicator has been revoked");
        }
        reported = true;
        return new MpiError(ErrorClass.PROC_FAILED, cause);
    }

    /** The error for a loss that no call has met. A send that had completed may still have been lost with the peer. */
    public @Nullable MpiError unreported() {
        return lost.isEmpty() || reported ? null : errorFor(Outcome.PROC_FAILED);
    }
}
