package io.verbena.runtime.comm;

import io.verbena.runtime.coll.CollRuntime;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.instance.Instance;
import io.verbena.spi.job.PeerTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The communicators of one process: the two that it starts with, and the contexts of the rest. */
public final class Communicators {
    final Instance instance;
    final CollRuntime collectives;
    final PeerFailures failures;
    private final ContextPool contexts = new ContextPool();
    private final Map<Integer, CommCore> live = new LinkedHashMap<>();
    private final CommCore world;
    private final CommCore self;
    private @Nullable Recovery recovery;

    public Communicators(Instance instance) {
        this.instance = instance;
        collectives = new CollRuntime(instance.context(), instance.pml(), instance.engine(), instance.buffers());
        failures = new PeerFailures(instance, this);
        PeerTable peers = instance.context().peers();
        // Every process starts with an empty pool, so these two blocks are the same everywhere.
        world = assemble(new CommGroup(ProcessGroup.range(0, peers.ownJob().size()), reserve()), null);
        self = assemble(new CommGroup(ProcessGroup.range(peers.self().id(), 1), reserve()), null);
        if (instance.isFaultTolerant()) {
            recovery = new Recovery(this);
            recovery.start();
        }
    }

    /** Null unless the job is fault-tolerant. */
    public @Nullable Recovery recovery() {
        return recovery;
    }

    /** Collective, within Init and before any communicator's collectives are used. */
    public void joinCollectives() {
        collectives.join(new CommCollGroup(world, CommCore.SET_UP));
    }

    public CommCore world() {
        return world;
    }

    public CollRuntime collectives() {
        return collectives;
    }

    public PeerFailures failures() {
        return failures;
    }

    public CommCore self() {
        return self;
    }

    /** Takes the block of contexts on which this process will receive in a new communicator; tell it to the others. If none is left, {@link #assemble} fails for them all. */
    int reserve() {
        int context = contexts.take();
        if (context >= 0) {
            collectives.strays().emptyBeforeReuse(context + CommCore.COLLECTIVE);
        }
        if (context >= 0 && recovery != null) {
            recovery.onReserved(context);
        }
        return context;
    }

    /** Makes a communicator from the blocks that its members have reserved; an intercommunicator if there are two sides. */
    CommCore assemble(CommGroup local, @Nullable CommGroup remote) {
        if (lacksContext(local) || (remote != null && lacksContext(remote))) {
            release(local.contextOf(
                    local.group().rankOf(instance.context().self().id())));
            throw outOfContexts();
        }
        CommCore communicator = new CommCore(this, local, remote);
        countJobs(communicator, 1);
        live.put(communicator.context(CommCore.POINT_TO_POINT), communicator);
        failures.applyTo(communicator);
        if (recovery != null) {
            recovery.onMade(communicator);
        }
        return communicator;
    }

    static MpiError outOfContexts() {
        return new MpiError(
                ErrorClass.OTHER,
                "a process has " + ContextPool.BLOCKS
                        + " communicators, windows and files, which is the limit; free those no longer needed."
                        + " Each persistent collective and partitioned receive counts as one");
    }

    private static boolean lacksContext(CommGroup side) {
        for (int rank = 0; rank < side.group().size(); rank++) {
            if (side.contextOf(rank) == ContextPool.NONE) {
                return true;
            }
        }
        return false;
    }

    void remove(CommCore communicator) {
        countJobs(communicator, -1);
        if (!communicator.equals(world)) {
            live.remove(communicator.context(CommCore.POINT_TO_POINT));
        }
        release(communicator.context(CommCore.POINT_TO_POINT));
    }

    /** Those that have not been freed, oldest first. */
    public List<CommCore> all() {
        return List.copyOf(live.values());
    }

    /** The one that receives on a context, unless it has been freed. */
    public @Nullable CommCore owning(int context) {
        return live.get(context - context % CommCore.STREAMS);
    }

    /** Whether a context is one for the application's messages, of a communicator that need not be made yet. */
    public static boolean isPointToPoint(int context) {
        return context % CommCore.STREAMS == CommCore.POINT_TO_POINT;
    }

    /** In checking mode, Finalize counts as a collective call on the world. */
    public void agreeToFinalize() {
        world.agreeOnUnannounced("Finalize");
    }

    /** Gives back a block that was reserved in vain. */
    void release(int context) {
        contexts.release(context);
        if (recovery != null) {
            recovery.onReleased(context);
        }
    }

    private void countJobs(CommCore communicator, int change) {
        PeerTable peers = instance.context().peers();
        for (CommGroup side : List.of(communicator.local(), communicator.remote())) {
            for (int rank = 0; rank < side.group().size(); rank++) {
                int id = side.group().peerId(rank);
                if (id >= peers.ownJob().size()) {
                    peers.get(id).job().countUser(change);
                }
            }
        }
    }
}
