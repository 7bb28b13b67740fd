package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Cold;
import io.verbena.spi.job.Peer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Predicate;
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
 *
 * A lost path is connected again when its port comes back. The last path is left to the device's own retries while its port
 * is down. If it fails before those have run out, all paths are asked for again, for as long as the device would have tried,
 * and the requests take the place of PATH_LOST.
 */
final class OpenibProc {
    /** How often the last path may fail with the same fragments owed, before the fault is taken to be no passing one. */
    private static final int MOST_RELAPSES = 20;

    final OpenibTransport transport;
    private final List<OpenibEndpoint> paths = new ArrayList<>();
    private final ArrayDeque<PendingFrame> waiting = new ArrayDeque<>();
    private final IdentityHashMap<OpenibEndpoint, Loss> losses = new IdentityHashMap<>();

    /** Transfers that can end as failed, to be reported from a poll. */
    private final ArrayDeque<RdmaOperation> stillborn = new ArrayDeque<>();

    /** What took the last path, for as long as there is none. */
    private @Nullable VerbenaException lastLoss;

    private boolean lostHere;

    /** Whether anything has been offered since. */
    private boolean needed;

    /** Whether we have stopped asking for a path. The peer may still ask, until it has been given up. */
    private boolean unreachable;

    private boolean givenUp;
    private boolean departed;
    private int takenAtLoss;
    private int relapses;

    /** A generation of a path that we have halted, and the peer is not yet known to have. */
    private static final class Loss {
        final int generation;
        final List<RdmaOperation> transfers = new ArrayList<>();

        /** Held until the peer has answered. If it has died, the launcher has the true cause. */
        @Nullable
        String warning;

        Loss(int generation) {
            this.generation = generation;
        }
    }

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

    private boolean anyPath(Predicate<OpenibEndpoint> test) {
        for (OpenibEndpoint path : paths) {
            if (test.test(path)) {
                return true;
            }
        }
        return false;
    }

    boolean isInUse() {
        return anyPath(path -> !path.isIdle());
    }

    boolean isUnreachable() {
        return unreachable;
    }

    boolean isGivenUp() {
        return givenUp;
    }

    /** Something has been offered to a path that is not ready. */
    @Cold
    void need(OpenibEndpoint path) {
        if (path.module.isDown()) {
            leaveDownPorts();
        }
        if (!path.isLost()) {
            path.want();
        } else if (unreachable) {
            report();
        } else if (firstLivePath() == null && !needed) {
            needed = true;
            wantAll();
        }
    }

    private void wantAll() {
        for (OpenibEndpoint path : paths) {
            path.want(transport.retryMillis);
        }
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

    /** Reports the peer as lost, and ends the job if that is this host's own fault. */
    private void report() {
        givenUp = true;
        if (lastLoss != null && lostHere) {
            throw transport.context.fail(lastLoss);
        }
        if (lastLoss != null) {
            transport.context.peerLost(paths.getFirst().peer(), lastLoss);
        }
    }

    /** See {@link OpenibEndpoint#abandon}. A halted path moves no more bytes, so its transfers can end. */
    void abandon() {
        givenUp = true;
        unreachable = true;
        for (OpenibEndpoint path : paths) {
            halt(path, path.generation() + 1);
            path.markLost();
        }
        for (Loss loss : losses.values()) {
            loss.transfers.forEach(this::failSoon);
        }
        losses.clear();
        waiting.clear();
    }

    void post(PendingFrame pending) {
        waiting.add(pending);
        transport.watch(this);
    }

    void failSoon(RdmaOperation transfer) {
        stillborn.add(transfer);
        transport.watch(this);
    }

    /** Sends what there is room for; true when nothing more can be done. */
    boolean sendWaiting() {
        for (int left = stillborn.size(); left > 0; left--) {
            stillborn.remove().end(false);
        }
        boolean done = true;
        for (int index = 0; index < paths.size(); index++) {
            done &= paths.get(index).sendCoalesced();
        }
        for (PendingFrame pending = waiting.poll(); pending != null; pending = waiting.poll()) {
            OpenibConnection via = anyReady();
            if (via == null || !send(via, pending)) {
                waiting.addFirst(pending);
                OpenibEndpoint live = firstLivePath();
                if (via == null && live != null) {
                    need(live);
                }
                return live == null && stillborn.isEmpty();
            }
            transport.counters.resent += pending.isFragment() ? 1 : 0;
        }
        return done && stillborn.isEmpty();
    }

    private static boolean send(OpenibConnection via, PendingFrame frame) {
        return via.send(frame.header0(), frame.header1(), frame.sequence(), frame.path(), frame.payload(), 0, (int)
                frame.payload().size());
    }

    private boolean hasUndelivered() {
        for (PendingFrame pending : waiting) {
            if (pending.isFragment()) {
                return true;
            }
        }
        for (Loss loss : losses.values()) {
            if (!loss.transfers.isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** See {@link OpenibConnection#flush()}. */
    boolean flush() {
        if (departed && isDispensable()) {
            return true;
        }
        boolean flushed = true;
        for (OpenibEndpoint path : paths) {
            OpenibConnection connection = path.ready();
            flushed &= (connection == null || connection.flush()) && !path.hasCoalesced();
        }
        return flushed && !hasUndelivered();
    }

    /** Another job ends when it likes, perhaps before it has acknowledged our last fragments. */
    private boolean isDispensable() {
        Peer peer = paths.getFirst().peer();
        return peer.isOfOtherJob() && (transport.isFinalizing() || !peer.job().isInUse());
    }

    /** Tells another job that we are closing, which its device would take half a minute to find out. Nothing waits for it to arrive. */
    void sayGoodbye() {
        OpenibConnection via = anyReady();
        if (via != null && via.path.peer().isOfOtherJob() && !departed) {
            send(via, PendingFrame.of(0, 0, OpenibFrame.GOODBYE, via.path.index, new byte[0]));
        }
    }

    void onGoodbye() {
        departed = true;
    }

    /** Moves the traffic off the ports that are down, if there is anywhere to move it. */
    void leaveDownPorts() {
        for (OpenibEndpoint path : paths) {
            if (path.module.isDown() && !path.isLost() && anyPath(other -> !other.isLost() && !other.module.isDown())) {
                halt(path, path.generation() + 1);
                markLost(path, portDown(path), true);
            }
        }
    }

    private static VerbenaException portDown(OpenibEndpoint path) {
        return new VerbenaException(
                "port " + path.portPair().own().name() + " went down",
                "Check its cable, its switch and the subnet manager with ibstat.");
    }

    void onPortUp(String name) {
        for (OpenibEndpoint path : paths) {
            if (path.portPair().own().name().equals(name) && !givenUp) {
                if (path.isLost()) {
                    path.want();
                }
                path.askNow();
            }
        }
    }

    void onReady(OpenibEndpoint path) {
        lastLoss = null;
        unreachable = false;
        needed = false;
        leaveDownPorts();
        if (!waiting.isEmpty()) {
            transport.watch(this);
        }
    }

    /**
     * Gives up a path's generation, and tells the peer.
     *
     * @param cause a clause, which users hear of if the job goes on over other paths
     * @param mayPass false if the device's retries have run out, or if no link is to blame
     */
    void lose(OpenibEndpoint path, VerbenaException cause, boolean mayPass) {
        boolean news = !path.isLost();
        Loss loss = halt(path, path.generation() + 1);
        if (news) {
            markLost(path, path.module.isDown() ? portDown(path) : cause, mayPass);
            if (firstLivePath() != null && !path.module.isDown()) {
                loss.warning =
                        describe(path, cause) + " Its traffic has moved to the other paths.\n  Fix:   " + cause.fix();
            }
        }
    }

    private Loss halt(OpenibEndpoint path, int next) {
        Loss loss = losses.get(path);
        if (loss == null || path.ready() != null) {
            loss = new Loss(path.generation());
            losses.put(path, loss);
        }
        path.halt(next, waiting, loss.transfers);
        return loss;
    }

    private String describe(OpenibEndpoint path, VerbenaException cause) {
        return "btl openib lost the path between " + path.portPair().describe(transport.context.self()) + ": "
                + cause.what() + ".";
    }

    /** Call after {@link #halt}. */
    private void markLost(OpenibEndpoint path, VerbenaException cause, boolean mayPass) {
        transport.log.log(Log.WARN, describe(path, cause));
        transport.counters.pathsLost++;
        path.markLost();
        post(PendingFrame.of(path.generation(), 0, OpenibFrame.PATH_LOST, path.index, new byte[0]));
        if (firstLivePath() != null) {
            if (path.module.hasJustReturned() && mayPass) {
                path.want();
            }
            return;
        }
        lastLoss = new VerbenaException(describe(path, cause) + " No other path joins them.", cause.fix());
        lostHere = path.module.isDown();
        if (mayPass && !departed && !isDispensable() && !keepsFailing()) {
            wantAll();
        } else if (!anyPath(OpenibEndpoint::isWanted)) {
            stopAsking();
        } else {
            // A port has come back, and its path may yet take over.
            needed = true;
        }
    }

    private boolean keepsFailing() {
        int taken = 0;
        for (OpenibEndpoint path : paths) {
            taken += path.taken();
        }
        relapses = taken == takenAtLoss && hasUndelivered() ? relapses + 1 : 0;
        takenAtLoss = taken;
        return relapses > MOST_RELAPSES;
    }

    /** The peer has not answered for as long as the path was wanted. */
    void onUnanswered(OpenibEndpoint path, VerbenaException cause) {
        boolean wasLost = path.isLost();
        lose(path, cause, false);
        // An outage in which nothing is sent does no harm, however long it lasts.
        if (wasLost && firstLivePath() == null && !anyPath(OpenibEndpoint::isWanted) && (needed || hasUndelivered())) {
            stopAsking();
        }
    }

    private void stopAsking() {
        unreachable = true;
        if (isDispensable()) {
            waiting.clear();
        }
        // With nothing owed, the loss is reported at the next send, ours or the peer's. Our own port's failure is
        // certain to need one.
        if (hasUndelivered() || (lostHere && !transport.isFinalizing())) {
            report();
        }
        waiting.clear();
    }

    /** The peer's PATH_LOST: it has halted the generations before this one, and does not use the path. */
    void onPeerLost(OpenibEndpoint path, int generation) {
        boolean wasLost = path.isLost();
        boolean later = generation > path.generation();
        onPeerGeneration(path, generation);
        if (!path.isLost() && path.ready() == null && generation == path.generation()) {
            markLost(path, givenUpByPeer(), true);
        } else if (wasLost && later) {
            post(PendingFrame.of(generation, 0, OpenibFrame.PATH_LOST, path.index, new byte[0]));
        }
    }

    /** The peer has halted the generations of a path before this one. */
    void onPeerGeneration(OpenibEndpoint path, int generation) {
        if (generation > path.generation()) {
            boolean wasReady = path.ready() != null;
            halt(path, generation);
            if (wasReady) {
                markLost(path, givenUpByPeer(), true);
            }
        }
        Loss loss = losses.get(path);
        if (loss != null && loss.generation < generation) {
            losses.remove(path);
            loss.transfers.forEach(this::failSoon);
            if (loss.warning != null) {
                transport.context.warn(loss.warning);
            }
        }
    }

    private static VerbenaException givenUpByPeer() {
        return new VerbenaException("the peer gave it up", "Look for the peer's own message.");
    }

    void onDisconnect(OpenibEndpoint path, VerbsException cause) {
        if (path.ready() == null) {
            halt(path, path.generation() + 1);
        } else if (!transport.hasFlushed()) {
            lose(path, cause, true);
        } else {
            // A peer closes only after every rank has flushed, so what is unconfirmed then has arrived or is of no use.
            path.halt(path.generation() + 1, new ArrayList<>(), new ArrayList<>());
            path.markLost();
            if (firstLivePath() == null) {
                lastLoss = new VerbenaException(path.peer() + " has finalized, and can be sent nothing more.", "");
                unreachable = true;
                waiting.clear();
            }
        }
    }
}
