package io.verbena.runtime.osc;

import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.datatype.StridedRuns;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Serves the requests that reach one window as messages, one at a time. It runs as a listener, inside whatever drives
 * progress, so the helper thread keeps it going while the application computes.
 */
final class RmaServer implements Operation.Listener {
    private final OscRuntime runtime;
    private final CommCore comm;
    private final ExposedMemory exposure;
    private final LockQueue locks;
    private final Memory request = Memory.ofLibrary(Arena.ofAuto().allocate(RmaProtocol.INLINE, Long.BYTES));
    private final Memory oneByte = Memory.ofLibrary(Arena.ofAuto().allocate(1));
    private final Payload payload = new Payload();
    private final StridedRuns runs = new StridedRuns();
    /** The origins that have an access refused, and have not been told. */
    private final Map<Integer, ErrorClass> refused = new HashMap<>();

    /** Why the current access cannot be served, if it cannot. */
    private ErrorClass refusal = ErrorClass.RMA_RANGE;

    private final ArrayDeque<Reply> idleReplies = new ArrayDeque<>();
    private int repliesUnderWay;
    private @Nullable Operation awaited;
    private Stage stage = Stage.REQUEST;
    private int source;
    private ScratchPool.@Nullable Block body;
    private boolean closing;

    private enum Stage {
        REQUEST,
        BODY,
        LONG_PUT
    }

    RmaServer(OscRuntime runtime, CommCore comm, ExposedMemory exposure) {
        this.runtime = runtime;
        this.comm = comm;
        this.exposure = exposure;
        locks = new LockQueue(runtime.instance.context().progress(), comm, exposure.lock);
        follow(receiveRequest());
    }

    @Override
    public void onDone(Operation done) {
        follow(done);
    }

    /** A loop, since a backlog of requests would otherwise nest one listener in another. */
    private void follow(Operation first) {
        Operation next = first;
        while (next != null && next.isDone()) {
            Operation done = next;
            next = step(done);
            done.release();
        }
        awaited = next;
        if (next != null) {
            next.whenDone(this);
        }
    }

    private @Nullable Operation step(Operation done) {
        if (done.outcome() == Outcome.CANCELLED || done.outcome() == Outcome.PROC_FAILED || comm.soundRanks < 0) {
            return null;
        }
        if (stage == Stage.REQUEST) {
            source = done.source();
            Operation rest = begin(done.bytes());
            if (rest != null) {
                return rest;
            }
        } else if (stage == Stage.BODY) {
            ScratchPool.Block block = Objects.requireNonNull(body);
            access(block.memory(), 0);
            block.release();
        } else if (done.outcome() != Outcome.OK) {
            refused.putIfAbsent(source, refusal);
        }
        return closing ? null : receiveRequest();
    }

    private Operation receiveRequest() {
        stage = Stage.REQUEST;
        return receive(Pml.ANY, RmaProtocol.REQUEST_TAG, request, 0, RmaProtocol.INLINE);
    }

    private Operation receive(int from, int tag, Memory memory, long offset, long bytes) {
        Operation receive = comm.receive(RmaProtocol.STREAM, from, tag, payload.setBytes(memory, offset, bytes));
        payload.clear();
        return receive;
    }

    /** Serves a request, or returns the receive of the rest of it. */
    private @Nullable Operation begin(long received) {
        MemorySegment header = request.segment();
        int kind = RmaProtocol.kind(header);
        long bodySize = RmaProtocol.runsSize(header) + RmaProtocol.dataSize(header);
        if (kind >= RmaProtocol.FLUSH) {
            synchronize(kind);
        } else if (kind == RmaProtocol.LONG_PUT) {
            stage = Stage.LONG_PUT;
            Region region = locate(header, RmaProtocol.HEADER);
            // A receive into nothing takes the data off the wire, and ends as truncated.
            return region == null
                    ? receive(source, RmaProtocol.BODY_TAG, Memory.EMPTY, 0, 0)
                    : receive(
                            source,
                            RmaProtocol.BODY_TAG,
                            region.memory(),
                            region.origin() + runs.lowest(),
                            runs.bytes());
        } else if (received == RmaProtocol.HEADER + bodySize) {
            access(request, RmaProtocol.HEADER);
        } else {
            stage = Stage.BODY;
            body = runtime.scratch.take(bodySize);
            return receive(source, RmaProtocol.BODY_TAG, body.memory(), 0, bodySize);
        }
        return null;
    }

    private void synchronize(int kind) {
        if (kind == RmaProtocol.LOCK_SHARED || kind == RmaProtocol.LOCK_EXCLUSIVE) {
            locks.request(source, kind == RmaProtocol.LOCK_EXCLUSIVE);
            return;
        }
        VarHandle.fullFence();
        if (kind != RmaProtocol.FLUSH) {
            unlock(kind == RmaProtocol.UNLOCK_EXCLUSIVE);
        }
        ErrorClass earlier = refused.isEmpty() ? null : refused.remove(source);
        if (earlier == null) {
            reply(oneByte, 0, 1, null);
        } else {
            refuse(earlier);
        }
    }

    private void refuse(ErrorClass why) {
        reply(Memory.EMPTY, 0, 0, null);
        payload.setBytes(Memory.of(MemorySegment.ofArray(new byte[] {(byte) why.code()})), 0, 1);
        comm.send(RmaProtocol.STREAM, source, RmaProtocol.REFUSAL_TAG, payload, false)
                .release();
        payload.clear();
    }

    /** Releases a lock on this process's part, and passes it on. */
    void unlock(boolean exclusive) {
        exposure.lock.unlock(exclusive);
        locks.poll();
    }

    private @Nullable Region locate(MemorySegment from, long at) {
        runs.decode(from, at, RmaProtocol.runsSize(request.segment()));
        Region region = exposure.find(runs.lowest(), runs.highest());
        MemorySegment header = request.segment();
        boolean suits = region == null
                || runtime.instance
                        .buffers()
                        .types()
                        .suits(
                                region.kind(),
                                RmaProtocol.primitives(header),
                                RmaProtocol.op(header).isArithmetic());
        refusal = suits ? ErrorClass.RMA_RANGE : ErrorClass.TYPE;
        return suits ? region : null;
    }

    private void access(Memory from, long at) {
        int kind = RmaProtocol.kind(request.segment());
        Region region = locate(from.segment(), at);
        boolean served = region != null && tryAccess(kind, region, from, at + RmaProtocol.runsSize(request.segment()));
        if (!served && (kind == RmaProtocol.PUT || kind == RmaProtocol.ACCUMULATE)) {
            refused.putIfAbsent(source, refusal);
        } else if (!served) {
            refuse(refusal);
        }
    }

    private boolean tryAccess(int kind, Region region, Memory from, long data) {
        long bytes = runs.bytes();
        if (kind == RmaProtocol.GET && runs.isOneRun()) {
            reply(region.memory(), region.origin() + runs.lowest(), bytes, null);
            return true;
        }
        MemorySegment header = request.segment();
        long dataSize = RmaProtocol.dataSize(header);
        ScratchPool.Block block = runtime.scratch.take(kind == RmaProtocol.PUT ? 0 : dataSize + bytes);
        Memory work = block.memory();
        try {
            if (kind == RmaProtocol.PUT) {
                runs.unpack(region.memory(), region.origin(), from, data);
            } else if (kind == RmaProtocol.GET) {
                runs.pack(region.memory(), region.origin(), work, 0);
            } else {
                Copies.copy(from, data, work, 0, dataSize);
                PredefinedOp op = kind == RmaProtocol.COMPARE_AND_SWAP ? null : RmaProtocol.op(header);
                region.update(op, RmaProtocol.element(header), runs, work, 0, dataSize, kind != RmaProtocol.ACCUMULATE);
            }
        } catch (IllegalStateException | MpiError arenaClosedOrLockLost) {
            block.release();
            return false;
        }
        if (kind == RmaProtocol.PUT || kind == RmaProtocol.ACCUMULATE) {
            block.release();
        } else {
            reply(block.memory(), dataSize, bytes, block);
        }
        return true;
    }

    private void reply(Memory memory, long offset, long bytes, ScratchPool.@Nullable Block block) {
        payload.setBytes(memory, offset, bytes);
        Reply reply = idleReplies.isEmpty() ? new Reply() : idleReplies.removeLast();
        reply.block = block;
        repliesUnderWay++;
        Operation send = comm.send(RmaProtocol.STREAM, source, RmaProtocol.REPLY_TAG, payload, false);
        payload.clear();
        send.whenDone(reply);
        send.release();
    }

    /** Call when no request can come any more. */
    void close() {
        closing = true;
        if (awaited != null) {
            awaited.cancel();
        }
        runtime.engine.await(() -> awaited == null && repliesUnderWay == 0);
    }

    private final class Reply implements Operation.Listener {
        private ScratchPool.@Nullable Block block;

        @Override
        public void onDone(Operation send) {
            if (block != null) {
                block.release();
            }
            repliesUnderWay--;
            idleReplies.addLast(this);
        }
    }
}
