package io.verbena.runtime.osc;

import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.comm.InternalComm;
import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.osc.Target.Hold;
import io.verbena.runtime.progress.FailureScope;
import io.verbena.runtime.progress.ProgressEngine;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Operation;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A window's synchronization. Use with the progress token held. Every method may throw {@link MpiError}. */
public final class Epochs {
    private static final int NOCHECK = 1;
    private static final int NOPRECEDE = 2;
    private static final int NOPUT = 4;
    private static final int NOSTORE = 8;
    private static final int NOSUCCEED = 16;
    private static final int LOCK_EXCLUSIVE = 1;
    private static final int LOCK_SHARED = 2;
    /** A loop of direct accesses never waits, yet others may need this process to serve them. */
    private static final int FLUSHES_PER_POLL = 64;

    private final ProgressEngine engine;
    private final InternalComm internal;
    private final CommCore comm;
    private final Targets targets;
    private final MessagePath messages;
    private final RmaServer server;
    private final @Nullable AtomicLocks atomicLocks;
    private final boolean noLocks;
    private final Payload nothing = new Payload();
    private final FailureScope scope;
    /** Those that have been reached by messages or RDMA since all were last completed. */
    private final List<Target> touched = new ArrayList<>();

    private boolean fenced;
    private int locks;
    private boolean lockedAll;
    private int @Nullable [] started;
    /** While exposed, the receives of the origins' completions. */
    private @Nullable List<Operation> completions;

    private int flushes;

    Epochs(
            ProgressEngine engine,
            InternalComm internal,
            Targets targets,
            MessagePath messages,
            RmaServer server,
            @Nullable AtomicLocks atomicLocks,
            boolean noLocks) {
        this.engine = engine;
        this.internal = internal;
        this.comm = internal.communicator();
        scope = comm::failure;
        this.targets = targets;
        this.messages = messages;
        this.server = server;
        this.atomicLocks = atomicLocks;
        this.noLocks = noLocks;
    }

    public void fence(int assertion) {
        checkAssertion(assertion, NOPRECEDE | NOPUT | NOSTORE | NOSUCCEED, "fence");
        checkIdle();
        MpiError failure = settleAll(true);
        internal.barrier();
        VarHandle.fullFence();
        fenced = (assertion & NOSUCCEED) == 0;
        raise(failure);
    }

    public void post(ProcessGroup origins, int assertion) {
        checkAssertion(assertion, NOCHECK | NOPUT | NOSTORE, "post");
        require(completions == null, "the window is exposed already; call waitFor first");
        int[] ranks = targets.ranksOf(origins);
        VarHandle.fullFence();
        completions = new ArrayList<>();
        for (int rank : ranks) {
            completions.add(comm.receive(RmaProtocol.STREAM, rank, RmaProtocol.COMPLETE_TAG, nothing));
            comm.send(RmaProtocol.STREAM, rank, RmaProtocol.POST_TAG, nothing, false)
                    .release();
        }
    }

    /** Ends the exposure if the origins have completed, and says whether they had. */
    public boolean endExposure(boolean wait) {
        List<Operation> awaited = completions;
        if (awaited == null) {
            throw wrong("the window is not exposed; call post first");
        }
        if (!wait) {
            engine.pollPolitely();
        }
        while (!awaited.isEmpty()) {
            if (wait) {
                engine.await(awaited.getLast());
            } else if (!awaited.getLast().isDone()) {
                return false;
            }
            awaited.removeLast().release();
        }
        completions = null;
        raise(null);
        VarHandle.fullFence();
        return true;
    }

    public void start(ProcessGroup group, int assertion) {
        checkAssertion(assertion, NOCHECK, "start");
        checkNoAccessEpoch();
        started = targets.ranksOf(group);
        fenced = false;
        for (int rank : started) {
            Target target = targets.get(rank);
            target.started = true;
            target.admission = comm.receive(RmaProtocol.STREAM, rank, RmaProtocol.POST_TAG, nothing);
        }
    }

    public void complete() {
        int[] ranks = started;
        if (ranks == null) {
            throw wrong("there is no access epoch to complete; call start first");
        }
        MpiError failure = settleAll(true);
        for (int rank : ranks) {
            Target target = targets.get(rank);
            // An origin that accessed nothing need not wait for the post, which the receive still takes.
            if (target.admission != null) {
                target.admission.release();
            }
            target.admission = null;
            target.started = false;
            comm.send(RmaProtocol.STREAM, rank, RmaProtocol.COMPLETE_TAG, nothing, false)
                    .release();
        }
        started = null;
        raise(failure);
    }

    public void lock(int type, int rank, int assertion) {
        if (type != LOCK_EXCLUSIVE && type != LOCK_SHARED) {
            throw new MpiError(ErrorClass.LOCKTYPE, "lock type " + type + " is neither LOCK_EXCLUSIVE nor LOCK_SHARED");
        }
        checkLockable(assertion);
        if (rank == CommCore.PROC_NULL) {
            return;
        }
        Target target = targets.get(rank);
        require(started == null, "an epoch from start is open; call complete first");
        require(target.hold == Hold.NONE, "this process has locked that rank already");
        fenced = false;
        locks++;
        acquire(target, assertion == NOCHECK ? Hold.UNCHECKED : type == LOCK_EXCLUSIVE ? Hold.EXCLUSIVE : Hold.SHARED);
        admit(target);
    }

    public void lockAll(int assertion) {
        checkLockable(assertion);
        checkNoAccessEpoch();
        fenced = false;
        lockedAll = true;
        for (int rank = 0; rank < targets.count(); rank++) {
            Target target = targets.get(rank);
            // The user may load and store what is local as soon as this returns.
            boolean local = target.region != null || rank == comm.rank();
            acquire(target, assertion == NOCHECK ? Hold.UNCHECKED : local ? Hold.SHARED : Hold.DEFERRED);
            if (local) {
                admit(target);
            }
        }
    }

    private void acquire(Target target, Hold hold) {
        target.hold = hold;
        if (hold != Hold.SHARED && hold != Hold.EXCLUSIVE) {
            return;
        }
        if (atomicLocks != null) {
            target.admission = atomicLocks.acquire(target, AtomicLocks.EPOCH, hold == Hold.EXCLUSIVE);
            return;
        }
        if (target.region == null) {
            target.admission = comm.receive(RmaProtocol.STREAM, target.rank, RmaProtocol.GRANT_TAG, nothing);
            messages.synchronize(target, hold == Hold.EXCLUSIVE ? RmaProtocol.LOCK_EXCLUSIVE : RmaProtocol.LOCK_SHARED);
            return;
        }
        // A rank that polls its own memory under a lock must let the others have their turn.
        if (target.rank == comm.rank()) {
            engine.pollInPassing();
        } else {
            pollSometimes();
        }
        WindowLock lock = target.region.lock();
        boolean exclusive = hold == Hold.EXCLUSIVE;
        if (!lock.tryLock(exclusive)) {
            engine.await(() -> lock.tryLock(exclusive), scope, false, ProgressEngine.FOREVER);
            raise(null);
        }
    }

    public void unlock(int rank) {
        if (rank == CommCore.PROC_NULL) {
            return;
        }
        Target target = targets.get(rank);
        require(target.hold != Hold.NONE && !lockedAll, "that rank has not been locked by lock");
        release(target);
        locks--;
        raise(settle(target, true));
    }

    public void unlockAll() {
        require(lockedAll, "the window has not been locked by lockAll");
        for (int rank = 0; rank < targets.count(); rank++) {
            release(targets.get(rank));
        }
        lockedAll = false;
        raise(settleAll(true));
    }

    private void release(Target target) {
        // After a loss it is not known whether the lock was got.
        Hold hold = comm.soundRanks < 0 ? Hold.NONE : target.hold;
        boolean exclusive = hold == Hold.EXCLUSIVE;
        if (hold == Hold.SHARED || exclusive) {
            if (atomicLocks != null) {
                drain(target, true);
                touch(target);
                atomicLocks.release(target, AtomicLocks.EPOCH, exclusive);
            } else if (target.region == null) {
                // Gets and RDMA puts may still be using the memory.
                awaitPieces(target);
                touch(target);
                messages.synchronize(target, exclusive ? RmaProtocol.UNLOCK_EXCLUSIVE : RmaProtocol.UNLOCK_SHARED);
            } else if (target.rank == comm.rank()) {
                server.unlock(exclusive);
            } else {
                target.region.lock().unlock(exclusive);
            }
        }
        target.hold = Hold.NONE;
    }

    /** Completes the accesses to a rank: at both ends if {@code remotely}, and else at this one. */
    public void flush(int rank, boolean remotely) {
        if (rank == CommCore.PROC_NULL) {
            return;
        }
        Target target = targets.get(rank);
        require(target.hold != Hold.NONE, "a flush needs a lock on that rank");
        pollSometimes();
        raise(settle(target, remotely));
    }

    public void flushAll(boolean remotely) {
        require(lockedAll || locks > 0, "a flush needs a lock");
        pollSometimes();
        raise(settleAll(remotely));
    }

    /** Orders this process's loads and stores with the accesses of others. */
    public void sync() {
        engine.pollInPassing();
        VarHandle.fullFence();
    }

    private void pollSometimes() {
        if (++flushes % FLUSHES_PER_POLL == 0) {
            engine.pollInPassing();
        }
    }

    void checkAccess(Target target) {
        if (target.hold == Hold.NONE && !target.started && !fenced) {
            throw wrong("no epoch gives access to rank " + target.rank + "; call fence, start, lock or lockAll first");
        }
    }

    /** Waits until the target has posted, or granted the lock. */
    void admit(Target target) {
        if (target.hold == Hold.DEFERRED) {
            acquire(target, Hold.SHARED);
        }
        if (target.admission != null) {
            engine.await(target.admitted, scope, false, ProgressEngine.FOREVER);
            raise(null);
        }
    }

    /** Waits for one of the {@link AtomicLocks}, which a lost member may hold. */
    void awaitLock(Operation acquisition) {
        engine.await(acquisition, scope, false, ProgressEngine.FOREVER);
        acquisition.release();
        raise(null);
    }

    void touch(Target target) {
        if (!target.listed) {
            target.listed = true;
            touched.add(target);
        }
    }

    private @Nullable MpiError settle(Target target, boolean remotely) {
        if (target.region == null || atomicLocks != null) {
            drain(target, remotely);
        }
        VarHandle.fullFence();
        return target.takeFailure();
    }

    /** Waits for the accesses to a rank, and leaves their failures to be reported. */
    void drain(Target target, boolean remotely) {
        // An RDMA put that fails is sent again as a message, which then needs confirming too.
        for (int round = 0; round < 2; round++) {
            askToConfirm(target, remotely);
            awaitPieces(target);
        }
    }

    private @Nullable MpiError settleAll(boolean remotely) {
        for (int i = 0; i < touched.size(); i++) {
            askToConfirm(touched.get(i), remotely);
        }
        MpiError first = null;
        // Other threads may change the list during a wait, but only ever move an entry down.
        for (int i = touched.size() - 1; i >= 0; i = Math.min(i, touched.size()) - 1) {
            Target target = touched.get(i);
            MpiError failure = settle(target, remotely);
            first = first == null ? failure : first;
            if (target.listed && target.pending == 0 && !target.unconfirmed && target.hold == Hold.NONE) {
                target.listed = false;
                touched.remove(touched.lastIndexOf(target));
            }
        }
        VarHandle.fullFence();
        return first;
    }

    private void askToConfirm(Target target, boolean wanted) {
        if (wanted && target.unconfirmed) {
            messages.synchronize(target, RmaProtocol.FLUSH);
        }
    }

    private void awaitPieces(Target target) {
        engine.await(target.drained);
    }

    /** Collective. After it, no request is under way to any rank. Returns a failure that nobody has been told of. */
    @Nullable
    MpiError close() {
        MpiError failure = settleAll(true);
        internal.barrier();
        return failure;
    }

    void checkIdle() {
        if (comm.soundRanks < 0) {
            return;
        }
        checkNoAccessEpoch();
        require(completions == null, "an epoch from post is open; call waitFor first");
    }

    private void checkNoAccessEpoch() {
        raise(null);
        require(started == null, "an epoch from start is open; call complete first");
        require(locks == 0 && !lockedAll, "this process holds a lock on the window; unlock it first");
    }

    private void checkLockable(int assertion) {
        raise(null);
        checkAssertion(assertion, NOCHECK, "a lock");
        require(!noLocks, "the window was made with the hint no_locks");
    }

    private static void checkAssertion(int assertion, int allowed, String call) {
        if ((assertion & ~allowed) != 0) {
            throw new MpiError(
                    ErrorClass.ASSERT, "assertion " + assertion + " has a MODE_ flag that does not apply to " + call);
        }
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw wrong(otherwise);
        }
    }

    private static MpiError wrong(String detail) {
        return new MpiError(ErrorClass.RMA_SYNC, detail);
    }

    /** Once a member is lost, no synchronization succeeds: it may have held a lock, or been in the middle of an access. */
    private void raise(@Nullable MpiError own) {
        MpiError failure = comm.soundRanks < 0 ? comm.failure() : own;
        if (failure != null) {
            throw failure;
        }
    }
}
