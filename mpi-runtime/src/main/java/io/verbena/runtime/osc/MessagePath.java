package io.verbena.runtime.osc;

import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.datatype.Predefined;
import io.verbena.runtime.datatype.StridedRuns;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.p2p.Outcomes;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The origin's side of the {@link RmaProtocol} protocol. */
final class MessagePath {
    private final OscRuntime runtime;
    private final CommCore comm;
    private final Payload payload = new Payload();
    private final ArrayDeque<Piece> idle = new ArrayDeque<>();

    MessagePath(OscRuntime runtime, CommCore comm) {
        this.runtime = runtime;
        this.comm = comm;
    }

    /** Starts an access. It waits only if too many pieces are under way. */
    void start(RmaAccess access, Target target) {
        boolean whole = access.contiguous && (access.kind == RmaProtocol.PUT || access.kind == RmaProtocol.GET);
        long step = whole ? access.bytes : access.pieceSize(runtime.pieceSize);
        for (long position = 0; position < access.bytes; position += step) {
            runtime.engine.await(target.hasRoom);
            startPiece(access, target, position, Math.min(step, access.bytes - position));
        }
    }

    /** Never waits, so the messages of one piece are not mixed with another thread's. */
    void startPiece(RmaAccess access, Target target, long position, long length) {
        StridedRuns runs = access.runs.set(access.type, access.origin, position, length);
        boolean whole = length == access.bytes;
        boolean longPut = access.kind == RmaProtocol.PUT && whole && runs.isOneRun() && length > RmaProtocol.INLINE;
        long runsSize = runs.encodedSize();
        long dataSize = longPut ? 0 : access.dataSize(length);
        long size = RmaProtocol.HEADER + runsSize + dataSize;
        Piece piece = newPiece(target, access.transfer, size + (access.fetches() && !whole ? length : 0));
        try {
            Memory memory = piece.memory();
            RmaProtocol.writeHeader(
                    memory.segment(),
                    longPut ? RmaProtocol.LONG_PUT : access.kind,
                    access.type.primitives(),
                    access.op,
                    access.element(),
                    runsSize,
                    dataSize);
            runs.encode(memory.segment(), RmaProtocol.HEADER);
            if (dataSize > 0) {
                access.data.pack(position, memory, RmaProtocol.HEADER + runsSize, dataSize);
            }
            if (access.fetches() && whole) {
                piece.expect(access.result, length);
            } else if (access.fetches()) {
                piece.deliverTo(access.result, position, size);
                piece.expect(payload.setBytes(memory, size, length), length);
            } else {
                target.unconfirmed = true;
            }
            piece.send(
                    RmaProtocol.REQUEST_TAG,
                    payload.setBytes(memory, 0, size <= RmaProtocol.INLINE ? size : RmaProtocol.HEADER));
            if (longPut) {
                piece.send(RmaProtocol.BODY_TAG, access.data);
            } else if (size > RmaProtocol.INLINE) {
                piece.send(
                        RmaProtocol.BODY_TAG, payload.setBytes(memory, RmaProtocol.HEADER, size - RmaProtocol.HEADER));
            }
            runtime.messageBytes += length;
        } finally {
            piece.end();
        }
    }

    /** Sends a flush, a lock or an unlock. All but a lock count as pending until their reply. */
    void synchronize(Target target, int kind) {
        Piece piece = newPiece(target, null, RmaProtocol.HEADER + 1);
        RmaProtocol.writeHeader(piece.memory().segment(), kind, 0, PredefinedOp.NO_OP, Predefined.BYTE, 0, 0);
        if (kind != RmaProtocol.LOCK_SHARED && kind != RmaProtocol.LOCK_EXCLUSIVE) {
            target.unconfirmed = false;
            piece.expect(payload.setBytes(piece.memory(), RmaProtocol.HEADER, 1), 1);
        }
        piece.send(RmaProtocol.REQUEST_TAG, payload.setBytes(piece.memory(), 0, RmaProtocol.HEADER));
        piece.end();
    }

    private Piece newPiece(Target target, @Nullable RmaRequest transfer, long room) {
        Piece piece = idle.isEmpty() ? new Piece() : idle.removeLast();
        piece.begin(target, transfer, runtime.scratch.take(room));
        return piece;
    }

    /** One request, with its sends and its reply. */
    private final class Piece implements Operation.Listener {
        /** Empty unless the reply arrives in the block, and must be unpacked. */
        private final Payload destination = new Payload();

        private final Operation.Listener onReply = this::replied;
        private @Nullable Target target;
        private @Nullable RmaRequest transfer;
        private ScratchPool.@Nullable Block block;
        private int unfinished;
        private long expected;
        private long position;
        private long replyOffset;

        void begin(Target target, @Nullable RmaRequest transfer, ScratchPool.Block block) {
            this.target = target;
            this.transfer = transfer;
            this.block = block;
            unfinished = 1;
            target.pending++;
            if (transfer != null) {
                transfer.begin();
            }
        }

        Memory memory() {
            return Objects.requireNonNull(block).memory();
        }

        private Target target() {
            return Objects.requireNonNull(target);
        }

        void deliverTo(Payload result, long position, long replyOffset) {
            destination.set(result);
            this.position = position;
            this.replyOffset = replyOffset;
        }

        void expect(Payload into, long bytes) {
            expected = bytes;
            watch(comm.receive(RmaProtocol.STREAM, target().rank, RmaProtocol.REPLY_TAG, into), onReply);
        }

        void send(int tag, Payload data) {
            if (!comm.sendNow(RmaProtocol.STREAM, target().rank, tag, data)) {
                watch(comm.send(RmaProtocol.STREAM, target().rank, tag, data, false), this);
            }
        }

        private void watch(Operation operation, Operation.Listener listener) {
            unfinished++;
            operation.whenDone(listener);
            operation.release();
        }

        private void replied(Operation reply) {
            if (reply.outcome() == Outcome.OK && reply.bytes() != expected) {
                learnRefusal();
            } else if (reply.outcome() == Outcome.OK && destination.size() > 0) {
                try {
                    destination.unpack(position, memory(), replyOffset, expected);
                } catch (BufferLostException e) {
                    target().fail(RmaCalls.bufferLost(e));
                }
            }
            onDone(reply);
        }

        private void learnRefusal() {
            byte[] why = new byte[1];
            Payload into = new Payload().setBytes(Memory.of(MemorySegment.ofArray(why)), 0, 1);
            watch(comm.receive(RmaProtocol.STREAM, target().rank, RmaProtocol.REFUSAL_TAG, into), note -> {
                String lead = "rank " + target().rank + " refused an access: ";
                target().fail(
                                why[0] == ErrorClass.TYPE.code()
                                        ? new MpiError(
                                                ErrorClass.TYPE,
                                                lead
                                                        + "the class or byte order of the buffer attached there does not suit the"
                                                        + " datatype. If the program means it, set mpi_buffer_type_check to 0")
                                        : new MpiError(
                                                ErrorClass.RMA_RANGE,
                                                lead
                                                        + "it is not inside one buffer attached there, or that buffer's arena is closed or"
                                                        + " its mapped file cut short"));
                onDone(note);
            });
        }

        @Override
        public void onDone(Operation message) {
            MpiError failure = Outcomes.failureOf(message, comm.peerFailures());
            if (failure != null) {
                target().fail(failure);
            }
            end();
        }

        void end() {
            if (--unfinished > 0) {
                return;
            }
            RmaRequest whole = transfer;
            Objects.requireNonNull(block).release();
            target().pending--;
            transfer = null;
            destination.clear();
            idle.addLast(this);
            if (whole != null) {
                whole.end();
            }
        }
    }
}
