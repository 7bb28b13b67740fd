package io.verbena.spi.job;

import io.verbena.mca.Param;
import io.verbena.mca.PerfVariables;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.LocalHost;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.platform.wireup.WireUp;
import io.verbena.spi.progress.Progress;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the runtime gives to every component.
 *
 * <p>Start-up goes: {@link #join}; the PML opens, and each transport puts its entry on {@code self().card()};
 * {@link #exchangeCards()}; from then on peers' cards can be read and messages flow.
 */
@SuppressWarnings("exports") // The methods with raw memory are for our own components.
public final class ProcessContext {
    static final Param<Long> SCRATCH_LIMIT = Param.size("mpi_scratch_cache_size")
            .defaultValue("64m")
            .level(6)
            .help("Most native memory kept for reuse after temporary copies, such as those of reductions.");
    public static final Param<Integer> PEER_LOSS_GRACE = Param.integer("mpi_peer_loss_grace_ms")
            .defaultValue("1500")
            .range("0", "600000")
            .level(8)
            .help("How long a rank that has lost a peer waits for the launcher to end the job with the true cause,"
                    + " before it ends the job itself.");

    private static final String IDENTITY_KEY = "job";

    private final Settings settings;
    private final WireUp wireUp;
    private final HostMap hosts;

    @SuppressWarnings("NullAway.Init") // This and the next are set by the first fence.
    private PeerTable peers;

    @SuppressWarnings("NullAway.Init")
    private Containers containers;

    private final Progress progress = new Progress();
    private final PerfVariables perfVariables = new PerfVariables();
    private final ScratchPool scratch;
    private @Nullable FailureHandler failureHandler;

    private ProcessContext(Settings settings, WireUp wireUp) {
        this.settings = settings;
        this.wireUp = wireUp;
        hosts = new HostMap(settings, wireUp);
        scratch = new ScratchPool(settings.get(SCRATCH_LIMIT));
    }

    /** Agrees on the job's id and secret with the other ranks, all of which must call. */
    public static ProcessContext join(Settings settings, WireUp wireUp) {
        return begin(settings, wireUp).join();
    }

    /** The first half of a join. Until the second the context knows hosts but no peers, and what is put on the wire-up shares its fence. */
    public static ProcessContext begin(Settings settings, WireUp wireUp) {
        return new ProcessContext(settings, wireUp);
    }

    /** The second half. Returns this. */
    public ProcessContext join() {
        if (wireUp.rank() == 0) {
            wireUp.put(IDENTITY_KEY, LocalHost.randomBytes(Long.BYTES + Job.SECRET_BYTES));
        }
        Containers.announce(wireUp);
        wireUp.fence();
        containers = new Containers(settings, wireUp);
        if (containers.mayBeApart()) {
            hosts.giveUpLoopback();
        }
        ByteBuffer identity = ByteBuffer.wrap(wireUp.get(0, IDENTITY_KEY));
        long jobId = identity.getLong();
        byte[] secret = new byte[Job.SECRET_BYTES];
        identity.get(secret);
        peers = new PeerTable(wireUp, hosts, jobId, secret, new BusinessCard(LocalHost.name()));
        return this;
    }

    /** Publishes this process's card, and waits until every rank has. */
    public void exchangeCards() {
        wireUp.put(PeerTable.CARD_KEY, self().card().encode());
        wireUp.fence();
    }

    public Settings settings() {
        return settings;
    }

    /** For an agreement during start-up; a fence drives no progress, so later it could deadlock. */
    public WireUp wireUp() {
        return wireUp;
    }

    public PeerTable peers() {
        return peers;
    }

    public Peer self() {
        return peers.self();
    }

    public HostMap hosts() {
        return hosts;
    }

    public Containers containers() {
        return containers;
    }

    public Progress progress() {
        return progress;
    }

    public PerfVariables perfVariables() {
        return perfVariables;
    }

    public ScratchPool scratch() {
        return scratch;
    }

    /** Shows a warning; the same text from many ranks appears once. */
    public void warn(String message) {
        wireUp.warn(message);
    }

    /**
     * Ends the job, or this rank of a fault-tolerant one, for a fault after which messages could be lost.
     * Never returns: write {@code throw context.fail(e)}.
     */
    public Error fail(VerbenaException cause) {
        String message = Objects.requireNonNull(cause.getMessage());
        if (failureHandler != null) {
            return failureHandler.abortAlone(1, message);
        }
        wireUp.abort(1, message);
        return new AssertionError(message, cause);
    }

    /** Without a handler, every fault only tells the launcher to end the job. */
    public void setFailureHandler(FailureHandler handler) {
        failureHandler = handler;
    }

    /**
     * Reports that a peer can no longer be reached. Call with the progress token held, from any call or poll; a repeated
     * report is ignored. Unless the job ends, this returns, and a later poll calls {@link io.verbena.spi.pml.Pml#failPeer}.
     * The reporter must meanwhile bear further sends to the peer, and deliver nothing more from it.
     */
    public void peerLost(Peer peer, VerbenaException cause) {
        if (failureHandler == null) {
            throw fail(cause);
        }
        failureHandler.peerLost(peer, cause);
    }
}
