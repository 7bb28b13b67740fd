package io.verbena.runtime.osc;

import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.runtime.comm.Communicator;
import io.verbena.runtime.datatype.Stripes;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Serves the requests that reach one window as messages, one at a time. It runs as a listener, inside whatever drives
 * progress, so the helper thread keeps it going while the application computes.
 */
final class Server implements Operation.Listener {
    private final OscRuntime runtime;
    private final Communicator comm;
    private final Exposure exposure;
    private final LockQueue locks;
    private final Memory request = Memory.ofLibrary(Arena.ofAuto().allocate(Wire.INLINE, Long.BYTES));
    private final Memory oneByte = Memory.ofLibrary(Arena.ofAuto().allocate(1));
    private final Payload payload = new Payload();
    private final Stripes stripes = new Stripes();
    /** The origins that have an access refused, and have not been told. */
    private final BitSet refused = new BitSet();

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

    Server(OscRuntime runtime, Communicator comm, Exposure exposure) {
        this.runtime = runtime;
        this.comm = comm;
        this.exposure = exposure;
        locks = new LockQueue(runtime.session.context().progress(), comm, exposure.guard);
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
        if (done.outcome() == Outcome.CANCELLED) {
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
            refused.set(source);
        }
        return closing ? null : receiveRequest();
    }

    private Operation receiveRequest() {
        stage = Stage.REQUEST;
        return receive(Pml.ANY, Wire.REQUEST_TAG, request, 0, Wire.INLINE);
    }

    private Operation receive(int from, int tag, Memory memory, long offset, long bytes) {
        Operation receive = comm.receive(Wire.STREAM, from, tag, payload.setBytes(memory, offset, bytes));
        payload.clear();
        return receive;
    }

    /** Serves a request, or returns the receive of the rest of it. */
    private @Nullable Operation begin(long received) {
        MemorySegment header = request.segment();
        int kind = Wire.kind(header);
        long bodySize = Wire.stripesSize(header) + Wire.dataSize(header);
        if (kind >= Wire.FLUSH) {
            synchronize(kind);
        } else if (kind == Wire.LONG_PUT) {
            stage = Stage.LONG_PUT;
            Region region = locate(header, Wire.HEADER);
            // A receive into nothing takes the data off the wire, and ends as truncated.
            return region == null
                    ? receive(source, Wire.BODY_TAG, Memory.EMPTY, 0, 0)
                    : receive(
                            source,
                            Wire.BODY_TAG,
                            region.memory(),
                            region.origin() + stripes.lowest(),
                            stripes.bytes());
        } else if (received == Wire.HEADER + bodySize) {
            access(request, Wire.HEADER);
        } else {
            stage = Stage.BODY;
            body = runtime.scratch.take(bodySize);
            return receive(source, Wire.BODY_TAG, body.memory(), 0, bodySize);
        }
        return null;
    }

    private void synchronize(int kind) {
        if (kind == Wire.LOCK_SHARED || kind == Wire.LOCK_EXCLUSIVE) {
            locks.request(source, kind == Wire.LOCK_EXCLUSIVE);
            return;
        }
        VarHandle.fullFence();
        if (kind != Wire.FLUSH) {
            unlock(kind == Wire.UNLOCK_EXCLUSIVE);
        }
        reply(oneByte, 0, refused.get(source) ? 0 : 1, null);
        refused.clear(source);
    }

    /** Releases a lock on this process's part, and passes it on. */
    void unlock(boolean exclusive) {
        exposure.guard.unlock(exclusive);
        locks.poll();
    }

    private @Nullable Region locate(MemorySegment from, long at) {
        stripes.decode(from, at, Wire.stripesSize(request.segment()));
        Region region = exposure.find(stripes.lowest(), stripes.highest());
        MemorySegment header = request.segment();
        return region != null
                        && runtime.session
                                .buffers()
                                .types()
                                .suits(
                                        region.kind(),
                                        Wire.primitives(header),
                                        Wire.op(header).isArithmetic())
                ? region
                : null;
    }

    private void access(Memory from, long at) {
        int kind = Wire.kind(request.segment());
        Region region = locate(from.segment(), at);
        boolean served = region != null && tryAccess(kind, region, from, at + Wire.stripesSize(request.segment()));
        if (!served && (kind == Wire.PUT || kind == Wire.ACCUMULATE)) {
            refused.set(source);
        } else if (!served) {
            reply(Memory.EMPTY, 0, 0, null);
        }
    }

    private boolean tryAccess(int kind, Region region, Memory from, long data) {
        long bytes = stripes.bytes();
        if (kind == Wire.GET && stripes.isOneRun()) {
            reply(region.memory(), region.origin() + stripes.lowest(), bytes, null);
            return true;
        }
        MemorySegment header = request.segment();
        long dataSize = Wire.dataSize(header);
        ScratchPool.Block block = runtime.scratch.take(kind == Wire.PUT ? 0 : dataSize + bytes);
        Memory work = block.memory();
        try {
            if (kind == Wire.PUT) {
                stripes.unpack(region.memory(), region.origin(), from, data);
            } else if (kind == Wire.GET) {
                stripes.pack(region.memory(), region.origin(), work, 0);
            } else {
                Copies.copy(from, data, work, 0, dataSize);
                PredefinedOp op = kind == Wire.COMPARE_AND_SWAP ? null : Wire.op(header);
                region.update(op, Wire.element(header), stripes, work, 0, dataSize, kind != Wire.ACCUMULATE);
            }
        } catch (IllegalStateException arenaClosed) {
            block.release();
            return false;
        }
        if (kind == Wire.PUT || kind == Wire.ACCUMULATE) {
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
        Operation send = comm.send(Wire.STREAM, source, Wire.REPLY_TAG, payload, false);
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
