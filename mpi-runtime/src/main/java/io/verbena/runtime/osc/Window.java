package io.verbena.runtime.osc;

import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.Primitives;
import io.verbena.runtime.buffer.TypeChecks;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.comm.Groups;
import io.verbena.runtime.comm.InternalComm;
import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One process's share in a window. Use with the progress token held.
 *
 * <pre>
 * Accesses --+-- AtomicPath   locks are atomic operations, and it is an accumulate in a passive epoch
 *            +-- DirectPath   the target's memory is mapped here
 *            +-- RdmaPath     a device reaches it, and the access is a put or get of one run
 *            +-- MessagePath  otherwise: the target's Server does it
 * </pre>
 *
 * <p>Making one is collective, and fails on every rank or on none. It takes over the communicator only if it succeeds.
 */
public final class Window {
    /** Where a window's memory comes from. */
    public enum Flavor {
        ALLOCATED(0),
        SHARED(1),
        CREATED(2),
        DYNAMIC(3);

        private final int code;

        Flavor(int code) {
            this.code = code;
        }

        /** The number that Open MPI's Java bindings give it. */
        public int code() {
            return code;
        }
    }

    /** One rank's memory, and the bytes in a unit of its displacements. */
    private record Part(Memory memory, long size, long dispUnit, int kind) {}

    private final OscRuntime runtime;
    private final InternalComm internal;
    private final Flavor flavor;
    private final @Nullable WindowAllocation allocation;
    private final @Nullable Region own;
    private final long[] sizes;
    private final long[] units;
    private final byte[] kinds;
    private final ExposedMemory exposure;
    private final RmaServer server;
    private final Routes routes;
    private final Epochs epochs;
    private final RmaCalls accesses;
    private final RmaFastPath fastPath;

    /**
     * @param base the memory of a created window; of an allocated or shared one, only its class counts
     * @param size in elements of the class of {@code base}, as is {@code dispUnit}
     */
    public Window(
            OscRuntime runtime,
            InternalComm internal,
            Flavor flavor,
            @Nullable Object base,
            long size,
            int dispUnit,
            Map<String, String> hints) {
        this.runtime = runtime;
        this.internal = internal;
        Part part = internal.getTogether(() -> partOf(flavor, base, size, dispUnit));
        internal.checkSame(flavor.code, "the window's flavour");
        this.flavor = flavor;
        long alignment = WindowHints.alignment(hints);
        long[] all = internal.allGather(
                part.size,
                part.dispUnit,
                WindowHints.isSet(hints, WindowHints.NONCONTIGUOUS) ? 1 : 0,
                part.kind,
                flavor != Flavor.CREATED || part.memory.hasStableAddress() ? 1 : 0,
                alignment);
        sizes = new long[internal.size()];
        units = new long[internal.size()];
        kinds = new byte[internal.size()];
        boolean contiguous = false;
        boolean anyNative = false;
        for (int rank = 0; rank < sizes.length; rank++) {
            sizes[rank] = flavor == Flavor.DYNAMIC ? Targets.UNBOUNDED : all[6 * rank];
            units[rank] = flavor == Flavor.DYNAMIC ? 1 : all[6 * rank + 1];
            kinds[rank] = (byte) all[6 * rank + 3];
            contiguous |= flavor == Flavor.SHARED && all[6 * rank + 2] == 0;
            anyNative |= all[6 * rank + 4] != 0;
            alignment = Math.max(alignment, all[6 * rank + 5]);
        }
        if (flavor == Flavor.ALLOCATED || flavor == Flavor.SHARED) {
            allocation = new WindowAllocation(runtime, internal, sizes, flavor == Flavor.SHARED, contiguous, alignment);
            own = allocation.regionOf(internal.rank());
        } else {
            allocation = null;
            own = flavor == Flavor.DYNAMIC ? null : new Region(part.memory, 0, 0, part.size, new WindowLock());
        }
        exposure = own == null ? new ExposedMemory() : new ExposedMemory(own);
        server = new RmaServer(runtime, internal.communicator(), exposure);
        MessagePath messages = new MessagePath(runtime, internal.communicator());
        RdmaPath rdma = new RdmaPath(runtime, messages);
        routes = new Routes(internal);
        if (own != null && anyNative) {
            routes.connect(runtime, own, sizes, rank -> regionOf(rank) != null);
        }
        Targets targets = new Targets(group(), this::newTarget);
        AtomicLocks locks = routes.areAtomic() ? new AtomicLocks(runtime, routes) : null;
        epochs = new Epochs(
                runtime.engine,
                internal,
                targets,
                messages,
                server,
                locks,
                WindowHints.isSet(hints, WindowHints.NO_LOCKS));
        AtomicPath atomic = locks == null ? null : new AtomicPath(runtime, locks, epochs, rdma, messages);
        accesses = new RmaCalls(runtime, targets, epochs, messages, rdma, atomic);
        fastPath = new RmaFastPath(targets, epochs);
    }

    private Part partOf(Flavor flavor, @Nullable Object base, long size, int dispUnit) {
        long unit = WindowBuffers.dispUnit(base, dispUnit);
        if (flavor != Flavor.CREATED) {
            return new Part(Memory.EMPTY, WindowBuffers.bytes(base, size), unit, Primitives.ALL);
        }
        Memory memory = exposable(base);
        return new Part(
                memory,
                WindowBuffers.bytesWithin(runtime.instance.buffers(), base, memory, size),
                unit,
                TypeChecks.kindOf(base));
    }

    private Memory exposable(@Nullable Object base) {
        return WindowBuffers.exposable(runtime.instance.buffers(), base);
    }

    private @Nullable Region regionOf(int rank) {
        return allocation != null ? allocation.regionOf(rank) : rank == internal.rank() ? own : null;
    }

    private Target newTarget(int rank) {
        Target target = new Target(
                rank, sizes[rank], units[rank], Byte.toUnsignedInt(kinds[rank]), regionOf(rank), runtime.maxPending);
        target.route = routes.forData(rank);
        return target;
    }

    public RmaCalls accesses() {
        return accesses;
    }

    public RmaFastPath fastPath() {
        return fastPath;
    }

    public Epochs epochs() {
        return epochs;
    }

    public Flavor flavor() {
        return flavor;
    }

    public int rank() {
        return internal.rank();
    }

    public ProcessGroup group() {
        return internal.communicator().local().group();
    }

    /**
     * A rank's memory, which is empty if this process cannot load and store it; for {@code PROC_NULL}, that of the first rank
     * that has some.
     */
    public MemorySegment memoryOf(int rank) {
        Region region = regionOf(resolve(rank));
        if (flavor == Flavor.DYNAMIC) {
            throw new MpiError(ErrorClass.RMA_FLAVOR, "a dynamic window has no memory but what is attached");
        }
        if (region == null) {
            return MemorySegment.NULL;
        }
        return region.memory().segment().asSlice(region.origin(), region.size());
    }

    /** The bytes in a unit of a rank's displacements. */
    public long dispUnitOf(int rank) {
        return units[resolve(rank)];
    }

    private int resolve(int rank) {
        if (rank != CommCore.PROC_NULL) {
            Groups.checkRank(group(), rank);
            return rank;
        }
        return IntStream.range(0, sizes.length)
                .filter(r -> sizes[r] > 0)
                .findFirst()
                .orElse(0);
    }

    public void attach(@Nullable Object base, long size) {
        Part part = partOf(Flavor.CREATED, base, size, 1);
        dynamic().attach(part.memory, part.size, part.kind);
    }

    public void detach(@Nullable Object base) {
        dynamic().detach(exposable(base));
    }

    /** The displacement at which others reach a buffer that starts in attached memory. */
    public long addressOf(@Nullable Object base) {
        return dynamic().addressOf(exposable(base));
    }

    private ExposedMemory dynamic() {
        if (flavor != Flavor.DYNAMIC) {
            throw new MpiError(ErrorClass.RMA_FLAVOR, "only a dynamic window has attached memory");
        }
        return exposure;
    }

    /** Throws if an epoch is open, so that the window cannot be freed. */
    public void checkIdle() {
        epochs.checkIdle();
    }

    /** Collective. The window is gone even if this throws. */
    public void free() {
        MpiError failure;
        try {
            failure = epochs.close();
        } catch (MpiError lost) {
            // A survivor's device may still be reaching into the memory, so that stays exposed.
            server.close();
            internal.close();
            throw lost;
        }
        server.close();
        routes.close();
        internal.close();
        if (allocation != null) {
            allocation.free();
        }
        if (failure != null) {
            throw failure;
        }
    }
}
