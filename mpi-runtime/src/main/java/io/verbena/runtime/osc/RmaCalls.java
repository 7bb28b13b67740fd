package io.verbena.runtime.osc;

import io.verbena.platform.memory.Lifetime;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.buffer.BufferChecks;
import io.verbena.runtime.buffer.StagedCopy;
import io.verbena.runtime.buffer.TypeChecks;
import io.verbena.runtime.buffer.UserBuffers;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.datatype.Predefined;
import io.verbena.runtime.datatype.SignatureMatch;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Operation;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The calls that move a window's data. Each checks its arguments before any byte moves, picks the path to the target,
 * and throws {@link MpiError}. A call goes: {@link #to}; then {@link Call#from}, {@link Call#into} or both; then what
 * it does. Use with the progress token held.
 */
public final class RmaCalls {
    private static final long LONGEST_COMPARED = 2L * Long.BYTES;

    private final OscRuntime runtime;
    private final Targets targets;
    private final Epochs epochs;
    private final DirectPath direct;
    private final MessagePath messages;
    private final RdmaPath rdma;
    private final @Nullable AtomicPath atomic;
    private final UserBuffers buffers;
    private @Nullable Call idle;

    RmaCalls(
            OscRuntime runtime,
            Targets targets,
            Epochs epochs,
            MessagePath messages,
            RdmaPath rdma,
            @Nullable AtomicPath atomic) {
        this.runtime = runtime;
        this.targets = targets;
        this.epochs = epochs;
        this.direct = new DirectPath(runtime);
        this.messages = messages;
        this.rdma = rdma;
        this.atomic = atomic;
        this.buffers = runtime.instance.buffers();
    }

    /** Begins a call on {@code count} elements at a displacement of a rank's part. Nothing may wait until it is run. */
    public Call to(int rank, long displacement, long count, TypeMap type) {
        Call call = idle;
        if (call == null) {
            call = new Call();
            idle = call;
        }
        call.aim(rank, displacement, count, type);
        return call;
    }

    static MpiError bufferLost(RuntimeException cause) {
        return new MpiError(
                ErrorClass.BUFFER,
                "the arena of a buffer or of the window was closed, or its mapped file cut short, during the access",
                cause);
    }

    /** One side of a call at the origin. */
    private static final class Side {
        private @Nullable Object buffer;
        private long count;
        private TypeMap type = TypeMap.BYTE;
        private @Nullable StagedCopy copy;

        void set(@Nullable Object buffer, long count, TypeMap type) {
            this.buffer = buffer;
            this.count = count;
            this.type = type;
        }

        long bytes() {
            return count * type.size();
        }
    }

    /** A call that is being described. Those that run it return an operation if asked for a request, else null. */
    public final class Call {
        private final RmaAccess access = new RmaAccess();
        private final Side origin = new Side();
        private final Side result = new Side();
        /** Null for {@code PROC_NULL}. */
        private @Nullable Target target;

        private long count;

        private Call() {}

        private void aim(int rank, long displacement, long count, TypeMap type) {
            BufferChecks.checkCount(count);
            this.count = count;
            access.type = type;
            target = rank == CommCore.PROC_NULL ? null : targets.get(rank);
            if (target != null) {
                epochs.checkAccess(target);
                access.origin = targets.place(target, displacement, count, type);
            }
        }

        /** Names the data that goes to the target. */
        public Call from(@Nullable Object buffer, long count, TypeMap type) {
            origin.set(buffer, count, type);
            return this;
        }

        /** Names the place for the data that comes back. */
        public Call into(@Nullable Object buffer, long count, TypeMap type) {
            result.set(buffer, count, type);
            return this;
        }

        public @Nullable Operation put(boolean request) {
            checkSignature(origin);
            return run(RmaProtocol.PUT, PredefinedOp.REPLACE, request);
        }

        public @Nullable Operation get(boolean request) {
            checkSignature(result);
            return run(RmaProtocol.GET, PredefinedOp.NO_OP, request);
        }

        public @Nullable Operation accumulate(PredefinedOp op, boolean request) {
            if (op == PredefinedOp.NO_OP) {
                throw new MpiError(ErrorClass.OP, "MPI.NO_OP is only for calls that fetch");
            }
            op.checkAccumulate(access.type);
            checkSameElement(origin);
            return run(RmaProtocol.ACCUMULATE, op, request);
        }

        /** With {@code NO_OP}, there need be no {@link #from}. */
        public @Nullable Operation getAccumulate(PredefinedOp op, boolean request) {
            op.checkAccumulate(access.type);
            checkSameElement(result);
            if (op != PredefinedOp.NO_OP) {
                checkSameElement(origin);
            }
            return run(RmaProtocol.GET_ACCUMULATE, op, request);
        }

        /** Of one element, after {@link #into}. */
        public void compareAndSwap(@Nullable Object value, @Nullable Object expected) {
            TypeMap type = access.type;
            Predefined element = access.type.uniform();
            if (element == null
                    || element != element.base()
                    || type.size() != element.size()
                    || element == Predefined.FLOAT
                    || element == Predefined.DOUBLE) {
                throw new MpiError(ErrorClass.TYPE, "compareAndSwap takes one BYTE, CHAR, SHORT, INT, LONG or BOOLEAN");
            }
            Memory both = Memory.of(MemorySegment.ofArray(new byte[(int) LONGEST_COMPARED]));
            if (target != null) {
                buffers.check(value, 1, type, Access.READ);
                buffers.check(expected, 1, type, Access.READ);
                buffers.pack(value, 0, 1, type, both, 0);
                buffers.pack(expected, 0, 1, type, both, type.size());
                access.data.setBytes(both, 0, 2 * type.size());
            }
            run(RmaProtocol.COMPARE_AND_SWAP, PredefinedOp.REPLACE, false);
        }

        private void checkSignature(Side side) {
            SignatureMatch.Difference difference =
                    SignatureMatch.compare(side.type, access.type, Math.min(side.bytes(), count * access.type.size()));
            if (difference != null) {
                throw new MpiError(
                        ErrorClass.TYPE,
                        "byte " + difference.position() + " of the data is MPI." + difference.first()
                                + " at the origin, but MPI." + difference.second()
                                + " at the target; give both datatypes the same sequence of primitives");
            }
        }

        private void checkSameElement(Side side) {
            if (side.type.uniform() != access.type.uniform() && side.bytes() != 0 && count * access.type.size() != 0) {
                throw new MpiError(
                        ErrorClass.TYPE, "the datatypes of an accumulate must all be made of one predefined type");
            }
        }

        private @Nullable Operation run(int kind, PredefinedOp op, boolean request) {
            Target to = target;
            access.kind = kind;
            access.op = op;
            idle = null;
            try {
                Operation operation = to == null ? null : runAt(to, request);
                if (request && operation != null) {
                    operation.setEpilogue(to);
                }
                return request && operation == null ? runtime.completed : operation;
            } catch (BufferLostException | IllegalStateException e) {
                throw bufferLost(e);
            } finally {
                forget(origin, access.data);
                forget(result, access.result);
                idle = this;
            }
        }

        private void checkTypes(Target to) {
            TypeChecks types = buffers.types();
            boolean arithmetic = access.op.isArithmetic();
            types.checkWindow(to.rank, to.kind, access.type, arithmetic);
            if (arithmetic) {
                types.checkOrder(origin.buffer, origin.type);
            }
        }

        private @Nullable Operation runAt(Target to, boolean request) {
            open();
            if (access.bytes == 0) {
                return null;
            }
            checkTypes(to);
            epochs.admit(to);
            Operation operation = null;
            if (atomic != null && AtomicPath.serves(access, to)) {
                atomic.run(access, to);
            } else if (to.region != null) {
                direct.run(access, to.region);
            } else {
                operation = startRemotely(to, request);
            }
            StagedCopy copy = result.copy;
            if (copy != null) {
                result.copy = null;
                copy.finish(access.bytes);
            }
            return operation;
        }

        private void open() {
            boolean sends = access.op != PredefinedOp.NO_OP && access.kind != RmaProtocol.COMPARE_AND_SWAP;
            long room = count * access.type.size();
            if (sends) {
                origin.copy = buffers.open(access.data, origin.buffer, origin.count, origin.type, Access.READ, true);
                checkFits(origin.bytes(), "origin", room, "target");
            }
            access.bytes = sends ? origin.bytes() : room;
            access.contiguous = access.type.isContiguous(count);
            if (access.fetches()) {
                result.copy = buffers.open(access.result, result.buffer, result.count, result.type, Access.WRITE, true);
                checkFits(access.bytes, "target", result.bytes(), "receiving");
            }
        }

        private @Nullable Operation startRemotely(Target to, boolean request) {
            // Only this thread can use a confined arena or end a copy, so with those it stays until the data has moved.
            boolean stays = mustStay(origin, access.data) || mustStay(result, access.result);
            RmaRequest transfer = request || stays ? new RmaRequest() : null;
            access.transfer = transfer;
            epochs.touch(to);
            try {
                if (!rdma.start(access, to)) {
                    messages.start(access, to);
                }
            } finally {
                access.transfer = null;
                if (transfer != null) {
                    transfer.end();
                }
                if (transfer != null && stays) {
                    runtime.engine.await(transfer);
                }
            }
            if (transfer != null && stays) {
                to.run(transfer);
            }
            return transfer;
        }

        private static boolean mustStay(Side side, Payload payload) {
            return side.copy != null || payload.memory().lifetime() == Lifetime.CONFINED;
        }

        private static void forget(Side side, Payload payload) {
            if (side.copy != null) {
                side.copy.discard();
                side.copy = null;
            }
            side.buffer = null;
            if (payload.size() != 0 || payload.memory().size() != 0) {
                payload.clear();
            }
        }

        private static void checkFits(long bytes, String from, long room, String to) {
            if (bytes > room) {
                throw new MpiError(
                        ErrorClass.TYPE,
                        "the " + from + " count and datatype make " + bytes + " bytes, but the " + to + " ones only "
                                + room);
            }
        }
    }
}
