package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All the paths to one peer, and the way round those that fail.
 *
 * <pre>
 * sees an error, or its port go down
 * halts the path's queue pairs
 *   PATH_LOST, over another path ------&gt; halts its end
 *   unconfirmed fragments again -------&gt; drops those that it has had
 *   &lt;------------------------ PATH_LOST  and likewise its own fragments
 * reports the path's transfers as failed, since now no byte of theirs can land
 * </pre>
 */
final class OpenibProc {
    final OpenibTransport transport;

    private final List<OpenibEndpoint> paths = new ArrayList<>();
    private final ArrayDeque<PendingFrame> waiting = new ArrayDeque<>();

    /** For each lost path that the peer has yet to halt, its transfers. */
    private final IdentityHashMap<OpenibEndpoint, List<RdmaOperation>> abandoned = new IdentityHashMap<>();

    /** Warnings are held until the peer has answered over another path. If it has died, the launcher has the true cause. */
    private final IdentityHashMap<OpenibEndpoint, String> warnings = new IdentityHashMap<>();

    /** Transfers that were started on a lost path, to be reported from a poll. */
    private final ArrayDeque<RdmaOperation> stillborn = new ArrayDeque<>();

    private @Nullable VerbenaException unreachable;
    private boolean lostHere;

    OpenibProc(OpenibTransport transport) {
        this.transport = transport;
    }

    void add(OpenibEndpoint path) {
        paths.add(path);
    }

    List<OpenibEndpoint> paths() {
        return paths;
    }

    @Nullable
    OpenibEndpoint firstLivePath() {
        for (OpenibEndpoint path : paths) {
            if (!path.isLost()) {
                return path;
            }
        }
        return null;
    }

    private @Nullable OpenibConnection anyReady() {
        for (OpenibEndpoint path : paths) {
            if (path.ready() != null) {
                return path.ready();
            }
        }
        return null;
    }

    private boolean isInUse() {
        for (OpenibEndpoint path : paths) {
            if (!path.isIdle()) {
                return true;
            }
        }
        return false;
    }

    void wantPathAfter(OpenibEndpoint unanswered) {
        for (int step = 1; step < paths.size() && anyReady() == null; step++) {
            OpenibEndpoint other = paths.get((unanswered.index + step) % paths.size());
            if (!other.isLost()
                    && !other.portPair()
                            .remote()
                            .name()
                            .equals(unanswered.portPair().remote().name())) {
                other.want();
                return;
            }
        }
    }

    /** Reports the peer as lost if every path is, and ends the job if that is this host's own fault. */
    void checkReachable() {
        if (unreachable != null && lostHere) {
            throw transport.context.fail(unreachable);
        }
        if (unreachable != null) {
            transport.context.peerLost(paths.getFirst().peer(), unreachable);
        }
    }

    /** See {@link OpenibEndpoint#abandon}. A halted path moves no more bytes, so its transfers can end. */
    void abandon() {
        List<RdmaOperation> transfers = new ArrayList<>();
        for (OpenibEndpoint path : paths) {
            if (!path.isLost()) {
                path.halt(waiting, transfers);
            }
        }
        abandoned.values().forEach(transfers::addAll);
        abandoned.clear();
        waiting.clear();
        transfers.forEach(this::failSoon);
    }

    void post(PendingFrame pending) {
        waiting.add(pending);
        sendWaitingSoon();
    }

    void failSoon(RdmaOperation transfer) {
        stillborn.add(transfer);
        transport.watch(this);
    }

    /** News of a lost path is no reason to connect to a peer that we have never talked to. */
    void sendWaitingSoon() {
        if (!waiting.isEmpty() && isInUse()) {
            transport.watch(this);
        }
    }

    /** Sends what there is room for; true when nothing is left. */
    boolean sendWaiting() {
        for (int left = stillborn.size(); left > 0; left--) {
            stillborn.remove().end(false);
        }
        for (PendingFrame pending = waiting.peek(); pending != null; pending = waiting.peek()) {
            OpenibConnection via = anyReady();
            if (via == null) {
                Objects.requireNonNull(firstLivePath()).want();
                return false;
            }
            if (!via.send(
                    pending.header0(),
                    pending.header1(),
                    pending.sequence(),
                    pending.path(),
                    pending.payload(),
                    0,
                    (int) pending.payload().size())) {
                return false;
            }
            waiting.poll();
            transport.counters.resent += pending.isFragment() ? 1 : 0;
        }
        return stillborn.isEmpty();
    }

    boolean hasUndelivered() {
        for (PendingFrame pending : waiting) {
            if (pending.isFragment()) {
                return true;
            }
        }
        for (List<RdmaOperation> transfers : abandoned.values()) {
            if (!transfers.isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** Gives a path up, and tells the peer. The cause is a clause; with {@code warn}, users hear of it if the job goes on. */
    void lose(OpenibEndpoint path, VerbenaException cause, boolean warn) {
        if (path.isLost()) {
            return;
        }
        String what = "btl openib lost the path between " + path.portPair().describe(transport.context.self()) + ": "
                + cause.what() + ".";
        transport.log.log(Log.WARN, what);
        transport.counters.pathsLost += path.isIdle() ? 0 : 1;
        List<RdmaOperation> transfers = new ArrayList<>();
        abandoned.put(path, transfers);
        waiting.add(PendingFrame.of(0, 0, OpenibFrame.PATH_LOST, path.index, new byte[0]));
        path.halt(waiting, transfers);
        if (firstLivePath() != null) {
            if (warn) {
                warnings.put(path, what + " Its traffic has moved to the other paths.\n  Fix:   " + cause.fix());
            }
            sendWaitingSoon();
            return;
        }
        unreachable = new VerbenaException(what + " No other path joins them.", cause.fix());
        lostHere = path.module.isDown();
        if (path.peer().isOfOtherJob()
                && (transport.isFinalizing() || !path.peer().job().isInUse())) {
            // That job ends when it likes, perhaps before it has acknowledged our last fragments.
            waiting.clear();
        }
        // With nothing owed, the loss is reported at the next send, ours or the peer's. Our own port's failure is
        // certain to need one.
        if (hasUndelivered() || (isInUse() && lostHere && !transport.isFinalizing())) {
            checkReachable();
        }
        waiting.clear();
    }

    /** The peer says that it has halted its end of a path. */
    void onPeerLost(OpenibEndpoint path) {
        lose(path, new VerbenaException("the peer gave it up", "Look for the peer's own message."), false);
        String warning = warnings.remove(path);
        if (warning != null) {
            transport.context.warn(warning);
        }
        for (RdmaOperation transfer : Objects.requireNonNullElse(abandoned.remove(path), List.<RdmaOperation>of())) {
            transfer.end(false);
        }
    }

    /** A peer closes only after every rank has flushed, so what is unconfirmed then has arrived or is of no use. */
    void onDisconnect(OpenibEndpoint path, VerbsException cause) {
        if (transport.hasFlushed()) {
            path.halt(new ArrayList<>(), new ArrayList<>());
            if (firstLivePath() == null) {
                unreachable = new VerbenaException(path.peer() + " has finalized, and can be sent nothing more.", "");
                waiting.clear();
            }
        } else {
            path.lose(cause);
        }
    }
}
