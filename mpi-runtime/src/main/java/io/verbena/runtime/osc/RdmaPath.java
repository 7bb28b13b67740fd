package io.verbena.runtime.osc;

import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.runtime.comm.InternalComm;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.btl.Registration;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Has a device carry out puts and gets that are one run at the target, which then takes no part. Origin memory that
 * the device cannot use goes through registered scratch memory, a piece at a time.
 */
final class RdmaPath {
    private static final int FIELDS = 3;

    private final OscRuntime runtime;
    private final MessagePath messages;
    private final IdentityHashMap<Rdma, Optional<Registration>> exposed = new IdentityHashMap<>();
    private final ArrayDeque<Piece> idle = new ArrayDeque<>();
    private final Map<Integer, Route> routes = new HashMap<>();

    /** The way to one target's memory. */
    record Route(Endpoint endpoint, Rdma rdma, long key, long address) {}

    RdmaPath(OscRuntime runtime, MessagePath messages) {
        this.runtime = runtime;
        this.messages = messages;
    }

    /** Collective. Registers this process's part with the device that each peer reaches it through, and swaps keys. */
    void connect(InternalComm internal, Region own, IntPredicate isDirect) {
        long[] offers = new long[FIELDS * internal.size()];
        Map<Integer, Endpoint> endpoints = new HashMap<>();
        for (int rank = 0; rank < internal.size(); rank++) {
            Endpoint endpoint = !runtime.usesRdma || isDirect.test(rank)
                    ? null
                    : runtime.instance
                            .pml()
                            .rdmaEndpoint(internal.communicator().peer(rank));
            Rdma rdma = endpoint == null ? null : endpoint.btl().rdma();
            if (endpoint != null && rdma != null && rdma.has(Rdma.Capability.OFFLOADED)) {
                endpoints.put(rank, endpoint);
                Optional<Registration> registration = exposed.computeIfAbsent(rdma, device -> expose(device, own));
                if (registration.isPresent()) {
                    offers[FIELDS * rank] = 1;
                    offers[FIELDS * rank + 1] = registration.get().key();
                    offers[FIELDS * rank + 2] = registration.get().address();
                }
            }
        }
        if (Arrays.stream(internal.allGather(endpoints.size())).sum() == 0) {
            return;
        }
        long[] keys = internal.allToAll(offers);
        endpoints.forEach((rank, endpoint) -> {
            if (keys[FIELDS * rank] != 0) {
                routes.put(
                        rank,
                        new Route(
                                endpoint,
                                Objects.requireNonNull(endpoint.btl().rdma()),
                                keys[FIELDS * rank + 1],
                                keys[FIELDS * rank + 2]));
            }
        });
    }

    private static Optional<Registration> expose(Rdma rdma, Region own) {
        return own.size() > 0 && rdma.accepts(own.memory())
                ? Optional.ofNullable(rdma.register(own.memory(), own.origin(), own.size(), true))
                : Optional.empty();
    }

    @Nullable
    Route routeTo(int rank) {
        return routes.get(rank);
    }

    /** Starts an access if it is of a kind that the device does, and else returns false. */
    boolean start(RmaAccess access, Target target) {
        Route route = target.route;
        boolean put = access.kind == RmaProtocol.PUT;
        if (route == null
                || !access.contiguous
                || (!put && access.kind != RmaProtocol.GET)
                || !route.rdma.has(put ? Rdma.Capability.PUT : Rdma.Capability.GET)) {
            return false;
        }
        Payload local = put ? access.data : access.result;
        // Registering a short buffer costs more than copying it.
        Registration inPlace =
                access.bytes > RmaProtocol.INLINE && local.isContiguous() && route.rdma.accepts(local.memory())
                        ? route.rdma.register(local.memory(), local.offset(), access.bytes, !put)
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

    void close() {
        for (Optional<Registration> registration : exposed.values()) {
            registration.ifPresent(Registration::release);
        }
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

        void start(Route route, @Nullable Registration inPlace) {
            Target to = Objects.requireNonNull(target);
            Registration local;
            try {
                local = inPlace != null ? inPlace : registerCopy(route.rdma);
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
        private boolean tryPost(Target to, Route route, Registration local) {
            if (to.route == null || !route.endpoint.isUsable()) {
                finish(false);
                return true;
            }
            long address = route.address + access.origin + position;
            return access.kind == RmaProtocol.PUT
                    ? route.rdma.put(route.endpoint, local, 0, route.key, address, length, this)
                    : route.rdma.get(route.endpoint, local, 0, route.key, address, length, this);
        }

        private @Nullable Registration registerCopy(Rdma rdma) {
            bounce = runtime.scratch.take(length);
            Memory memory = bounce.memory();
            if (access.kind == RmaProtocol.PUT) {
                access.data.pack(position, memory, 0, length);
            }
            return rdma.accepts(memory) ? rdma.register(memory, 0, memory.size(), true) : null;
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
