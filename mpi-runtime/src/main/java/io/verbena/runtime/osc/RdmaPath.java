package io.verbena.runtime.osc;

import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.btl.Registration;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.RemoteWindow;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Has a device carry out puts and gets that are one run at the target, which then takes no part. Origin memory that
 * the device cannot use goes through registered scratch memory, a piece at a time.
 */
final class RdmaPath {
    private final OscRuntime runtime;
    private final MessagePath messages;
    private final ArrayDeque<Piece> idle = new ArrayDeque<>();

    RdmaPath(OscRuntime runtime, MessagePath messages) {
        this.runtime = runtime;
        this.messages = messages;
    }

    /** Starts an access if it is of a kind that the device does, and else returns false. */
    boolean start(RmaAccess access, Target target) {
        RemoteWindow route = target.route;
        boolean put = access.kind == RmaProtocol.PUT;
        if (route == null
                || !access.contiguous
                || (!put && access.kind != RmaProtocol.GET)
                || !route.has(put ? Rdma.Capability.PUT : Rdma.Capability.GET)) {
            return false;
        }
        // The target of an active epoch has to take part anyway.
        if (access.bytes <= RmaProtocol.INLINE && target.hold == Target.Hold.NONE && route.copiesByKernel()) {
            return false;
        }
        Payload local = put ? access.data : access.result;
        // Registering a short buffer costs more than copying it.
        Registration inPlace = access.bytes > RmaProtocol.INLINE && local.isContiguous()
                ? route.register(local.memory(), local.offset(), access.bytes, !put)
                : null;
        long step = inPlace != null ? access.bytes : runtime.pieceSize;
        for (long position = 0; position < access.bytes; position += step) {
            runtime.engine.await(target.hasRoom);
            Piece piece = idle.isEmpty() ? new Piece() : idle.removeLast();
            piece.begin(access, target, position, Math.min(step, access.bytes - position));
            piece.start(route, inPlace);
        }
        return true;
    }

    private final class Piece implements Rdma.Completion {
        /** Enough of the call to do the piece again by messages. */
        private final RmaAccess access = new RmaAccess();

        private @Nullable Target target;
        private @Nullable Registration registration;
        private ScratchPool.@Nullable Block bounce;
        private long position;
        private long length;

        void begin(RmaAccess call, Target target, long position, long length) {
            access.kind = call.kind;
            access.origin = call.start();
            access.bytes = call.bytes;
            access.data.set(call.data);
            access.result.set(call.result);
            access.transfer = call.transfer;
            this.target = target;
            this.position = position;
            this.length = length;
            target.pending++;
            if (access.transfer != null) {
                access.transfer.begin();
            }
        }

        void start(RemoteWindow route, @Nullable Registration inPlace) {
            Target to = Objects.requireNonNull(target);
            Registration local;
            try {
                local = inPlace != null ? inPlace : registerCopy(route);
            } catch (BufferLostException e) {
                end();
                throw e;
            }
            registration = local;
            if (local == null) {
                finish(false);
            } else if (!tryPost(to, route, local)) {
                runtime.engine.await(() -> tryPost(to, route, local));
            }
        }

        /** Returns false while the device is busy. */
        private boolean tryPost(Target to, RemoteWindow route, Registration local) {
            if (to.route == null || !route.isUsable()) {
                finish(false);
                return true;
            }
            long offset = access.origin + position;
            return access.kind == RmaProtocol.PUT
                    ? route.put(local, offset, length, this)
                    : route.get(local, offset, length, this);
        }

        private @Nullable Registration registerCopy(RemoteWindow route) {
            bounce = runtime.scratch.take(length);
            Memory memory = bounce.memory();
            if (access.kind == RmaProtocol.PUT) {
                access.data.pack(position, memory, 0, length);
            }
            return route.register(memory, 0, memory.size(), true);
        }

        @Override
        public void onTransferDone(boolean succeeded, long previous) {
            if (!succeeded) {
                Objects.requireNonNull(target).route = null;
            }
            finish(succeeded);
        }

        private void finish(boolean moved) {
            Target to = Objects.requireNonNull(target);
            try {
                if (!moved) {
                    messages.startPiece(access, to, position, length);
                } else if (bounce != null && access.kind == RmaProtocol.GET) {
                    access.result.unpack(position, bounce.memory(), 0, length);
                }
            } catch (BufferLostException e) {
                to.fail(RmaCalls.bufferLost(e));
            }
            runtime.rdmaBytes += moved ? length : 0;
            end();
        }

        private void end() {
            if (registration != null) {
                registration.release();
            }
            if (bounce != null) {
                bounce.release();
            }
            RmaRequest whole = access.transfer;
            registration = null;
            bounce = null;
            access.transfer = null;
            access.data.clear();
            access.result.clear();
            Objects.requireNonNull(target).pending--;
            idle.addLast(this);
            if (whole != null) {
                whole.end();
            }
        }
    }
}
