package io.verbena.runtime.osc;

import io.verbena.platform.memory.ScratchPool;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.osc.Target.Hold;

/**
 * Carries out the accumulates of passive epochs where there are {@link AtomicLocks}: it takes the target's lock, gets
 * the elements, updates them here, and puts them back. They are complete when {@link #run} returns.
 *
 * <p>A window cannot be locked while it is exposed, so these never meet the accumulates of active epochs, which the
 * target does itself.
 */
final class AtomicPath {
    private final OscRuntime runtime;
    private final AtomicLocks locks;
    private final Epochs epochs;
    private final DirectPath direct;
    private final RdmaPath rdma;
    private final MessagePath messages;

    /** Stands in for the lock of a copy that only one thread sees. */
    private final WindowLock unshared = new WindowLock();

    AtomicPath(OscRuntime runtime, AtomicLocks locks, Epochs epochs, RdmaPath rdma, MessagePath messages) {
        this.runtime = runtime;
        this.locks = locks;
        this.epochs = epochs;
        this.direct = new DirectPath(runtime);
        this.rdma = rdma;
        this.messages = messages;
    }

    static boolean serves(RmaAccess access, Target target) {
        return access.kind != RmaProtocol.PUT && access.kind != RmaProtocol.GET && target.hold != Hold.NONE;
    }

    void run(RmaAccess access, Target target) {
        epochs.touch(target);
        if (target.updating) {
            runtime.engine.await(() -> !target.updating);
        }
        target.updating = true;
        boolean contested = target.hold != Hold.EXCLUSIVE;
        if (contested) {
            try {
                epochs.awaitLock(locks.acquire(target, AtomicLocks.UPDATE, true));
            } catch (MpiError lost) {
                target.updating = false;
                throw lost;
            }
        }
        try {
            update(access, target);
        } finally {
            epochs.drain(target, true);
            if (contested) {
                locks.release(target, AtomicLocks.UPDATE, true);
            }
            target.updating = false;
        }
    }

    private void update(RmaAccess access, Target target) {
        if (target.region != null) {
            direct.run(access, target.region);
        } else if (target.route == null || !access.contiguous) {
            messages.start(access, target);
        } else {
            long step = access.pieceSize(runtime.pieceSize);
            for (long position = 0; position < access.bytes; position += step) {
                updatePiece(access, target, position, Math.min(step, access.bytes - position));
            }
        }
    }

    private void updatePiece(RmaAccess access, Target target, long position, long length) {
        long start = access.start() + position;
        ScratchPool.Block copy = runtime.scratch.take(length);
        try {
            if (access.fetches() || access.op != PredefinedOp.REPLACE) {
                move(RmaProtocol.GET, target, start, copy, length);
            }
            direct.runPieces(access, new Region(copy.memory(), -start, start, length, unshared), position, length);
            if (access.op != PredefinedOp.NO_OP) {
                move(RmaProtocol.PUT, target, start, copy, length);
            }
        } finally {
            copy.release();
        }
    }

    private void move(int kind, Target target, long start, ScratchPool.Block copy, long length) {
        RmaAccess move = new RmaAccess();
        RmaRequest transfer = new RmaRequest();
        move.kind = kind;
        move.origin = start;
        move.bytes = length;
        move.contiguous = true;
        move.transfer = transfer;
        (kind == RmaProtocol.PUT ? move.data : move.result).setBytes(copy.memory(), 0, length);
        if (!rdma.start(move, target)) {
            messages.start(move, target);
        }
        transfer.end();
        runtime.engine.await(transfer);
    }
}
