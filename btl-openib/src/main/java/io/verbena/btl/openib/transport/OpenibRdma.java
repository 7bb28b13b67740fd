package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.config.DataParams;
import io.verbena.btl.openib.memory.RegisteredBufferPool;
import io.verbena.mca.Settings;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.btl.Registration;
import io.verbena.spi.rcache.RcacheParams;
import io.verbena.spi.rcache.RegistrationCache;
import java.util.ArrayDeque;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A module's puts, gets and atomics, which the device carries out. */
final class OpenibRdma implements Rdma {
    private final Hca hca;
    private final OpenibCounters counters;
    private final Set<Capability> capabilities;
    private final Tuning tuning;
    private final ArrayDeque<RdmaOperation> idle = new ArrayDeque<>();

    private OpenibRdma(OpenibTransport transport, Hca hca, Set<Capability> capabilities) {
        this.hca = hca;
        this.capabilities = capabilities;
        counters = transport.counters;
        Settings settings = transport.context.settings();
        long copied = settings.get(DataParams.PIPELINE_SEND_LENGTH);
        long piece = settings.get(DataParams.PIPELINE_FRAG_SIZE);
        tuning = RcacheParams.leavesPinned(settings)
                ? new Tuning(settings.get(DataParams.MIN_DIRECT_SIZE), 0, piece, true)
                : new Tuning(
                        Math.max(settings.get(DataParams.MIN_PIPELINE_SIZE), transport.queues.eagerLimit() + copied),
                        copied,
                        piece,
                        false);
    }

    /** Returns null if {@code btl_openib_flags} allows neither put nor get. */
    static @Nullable Rdma of(OpenibTransport transport, Hca hca) {
        Set<DataParams.Flag> flags = transport.context.settings().get(DataParams.FLAGS);
        Set<Capability> capabilities = EnumSet.noneOf(Capability.class);
        if (flags.contains(DataParams.Flag.PUT)) {
            capabilities.add(Capability.PUT);
        }
        if (flags.contains(DataParams.Flag.GET)) {
            capabilities.add(Capability.GET);
        }
        if (capabilities.isEmpty()) {
            return null;
        }
        if (hca.device.info().atomics()
                && (flags.contains(DataParams.Flag.FETCHING_ATOMICS) || flags.contains(DataParams.Flag.ATOMICS))) {
            capabilities.add(Capability.ATOMICS);
        }
        capabilities.add(Capability.OFFLOADED);
        return new OpenibRdma(transport, hca, capabilities);
    }

    @Override
    public Tuning tuning() {
        return tuning;
    }

    @Override
    public boolean has(Capability capability) {
        return capabilities.contains(capability);
    }

    @Override
    public boolean accepts(Memory memory) {
        return memory.hasStableAddress();
    }

    @Override
    public @Nullable Registration register(Memory memory, long offset, long length, boolean writable) {
        return hca.cache.register(memory, offset, length, writable);
    }

    @Override
    public boolean put(
            Endpoint to, Registration local, long localOffset, long key, long address, long length, Completion done) {
        boolean started = move(RdmaOperation.Kind.PUT, to, local, localOffset, key, address, length, done);
        counters.putBytes += started ? length : 0;
        return started;
    }

    @Override
    public boolean get(
            Endpoint from, Registration local, long localOffset, long key, long address, long length, Completion done) {
        boolean started = move(RdmaOperation.Kind.GET, from, local, localOffset, key, address, length, done);
        counters.getBytes += started ? length : 0;
        return started;
    }

    @Override
    public boolean fetchAndAdd(Endpoint at, long key, long address, long addend, Completion done) {
        return update(RdmaOperation.Kind.FETCH_AND_ADD, at, key, address, addend, 0, done);
    }

    @Override
    public boolean compareAndSwap(Endpoint at, long key, long address, long expected, long value, Completion done) {
        return update(RdmaOperation.Kind.COMPARE_AND_SWAP, at, key, address, expected, value, done);
    }

    private boolean move(
            RdmaOperation.Kind kind,
            Endpoint endpoint,
            Registration local,
            long offset,
            long key,
            long address,
            long length,
            Completion done) {
        RegistrationCache.Use range = (RegistrationCache.Use) local;
        Objects.checkFromIndexSize(offset, length, range.length());
        OpenibEndpoint path = (OpenibEndpoint) endpoint;
        OpenibConnection connection = path.readyOrWanted();
        if (connection == null || !connection.canStartTransfer()) {
            return failIfLost(path, kind, done);
        }
        connection.start(transfer()
                .aim(kind, key, address, done)
                .ofRange(range.address() + offset, (int) range.localKey(), length));
        return true;
    }

    private boolean update(
            RdmaOperation.Kind kind,
            Endpoint endpoint,
            long key,
            long address,
            long operand,
            long value,
            Completion done) {
        OpenibEndpoint path = (OpenibEndpoint) endpoint;
        OpenibConnection connection = path.readyOrWanted();
        RegisteredBufferPool results = hca.sendPool(Long.BYTES);
        if (connection == null || !connection.canStartTransfer() || results.peek() == null) {
            return failIfLost(path, kind, done);
        }
        counters.atomics++;
        connection.start(transfer().aim(kind, key, address, done).ofWord(results.take(), operand, value));
        return true;
    }

    /** A caller that was refused would try a lost path for ever, so the transfer is taken and reported as failed. */
    private boolean failIfLost(OpenibEndpoint path, RdmaOperation.Kind kind, Completion done) {
        boolean hopeless = !path.isUsable() || path.proc.isUnreachable();
        if (hopeless) {
            path.proc.failSoon(transfer().aim(kind, 0, 0, done));
        }
        return hopeless;
    }

    private RdmaOperation transfer() {
        return idle.isEmpty() ? new RdmaOperation(idle) : idle.pop();
    }
}
