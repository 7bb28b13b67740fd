package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.config.PortParams;
import io.verbena.btl.openib.connect.ConnectableEndpoint;
import io.verbena.btl.openib.connect.PortPair;
import io.verbena.btl.openib.connect.Wiring;
import io.verbena.btl.openib.memory.RegisteredBuffer;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.job.Peer;
import io.verbena.spi.memory.Payload;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * One module's way to one peer. It is idle until either side wants it, then connects, and is ready until it is lost. A lost
 * path that connects again, as its next generation, is ready again.
 */
final class OpenibEndpoint implements Endpoint, ConnectableEndpoint {
    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 1000;

    /** After this long without an answer another path is tried too, over which the peer can say that its port is down. */
    private static final long PATIENCE_MILLIS = 3000;

    final OpenibTransport transport;
    final OpenibProc proc;
    final OpenibBtl module;
    final int index;

    private final PortPair portPair;
    private final DuplicateFilter seen = new DuplicateFilter();
    private @Nullable OpenibConnection connection;

    /** The connection, while it can send. */
    private @Nullable OpenibConnection ready;

    private @Nullable Coalescer coalescer;
    private int nextSequence;
    private int generation;
    private boolean joined;
    private boolean wanted;
    private boolean lost;
    private long requestAgainAt;

    /** The sum of the pauses between requests, and its limit. Unlike a clock, it stands still while this process is stopped. */
    private long waitedMillis;

    private long limitMillis;

    /** How the latest request ended, if rdmacm said. */
    private @Nullable VerbsException rejection;

    OpenibEndpoint(OpenibProc proc, OpenibBtl module, PortPair portPair) {
        this.proc = proc;
        this.module = module;
        this.portPair = portPair;
        transport = proc.transport;
        index = portPair.index();
    }

    @Override
    public Btl btl() {
        return module;
    }

    @Override
    public Peer peer() {
        return portPair.peer();
    }

    @Override
    public PortPair portPair() {
        return portPair;
    }

    @Override
    @Hot(apart = true)
    public boolean send(long header0, long header1, Payload payload, long position, int length) {
        OpenibConnection open = readyOrWanted();
        try {
            if (open == null
                    || !(open.send(header0, header1, nextSequence, index, payload, position, length)
                            || coalesce(header0, header1, payload, position, length))) {
                return false;
            }
        } catch (VerbenaException noBuffers) {
            throw transport.context.fail(noBuffers);
        }
        nextSequence = (nextSequence + 1) & OpenibFrame.SEQUENCE_BITS;
        return true;
    }

    private boolean coalesce(long header0, long header1, Payload payload, long position, int length) {
        if (!transport.coalesces) {
            return false;
        }
        if (coalescer == null) {
            coalescer = new Coalescer(this);
        }
        transport.watch(proc);
        return coalescer.add(header0, header1, nextSequence, payload, position, length);
    }

    /** Returns false if some fragments are left. */
    boolean sendCoalesced() {
        return coalescer == null || ready == null || coalescer.sendOver(ready);
    }

    boolean hasCoalesced() {
        return coalescer != null && !coalescer.isEmpty();
    }

    /** The connection if it can send. If not, one is asked for; and if the peer is past hope, it is reported as lost. */
    @Nullable
    OpenibConnection readyOrWanted() {
        OpenibConnection open = ready;
        if (open == null) {
            proc.need(this);
        }
        return open;
    }

    @Nullable
    OpenibConnection ready() {
        return ready;
    }

    @Override
    public boolean isUsable() {
        return !lost || proc.firstLivePath() == null;
    }

    @Override
    public void abandon() {
        proc.abandon();
    }

    boolean isLost() {
        return lost;
    }

    boolean isWanted() {
        return wanted;
    }

    boolean isIdle() {
        return connection == null && !wanted && !lost;
    }

    /** Counts, round and round, the fragments that it has taken. */
    int taken() {
        return nextSequence;
    }

    /** Takes a frame that was offered to this path, over whichever path it came. */
    @Inline
    void accept(long frame, int length) {
        int sequence = OpenibFrame.sequence(frame);
        if (sequence < 0) {
            onControlFrame(sequence, frame, length);
        } else if (seen.isFarAhead(sequence)) {
            throw damaged("its number " + sequence + " is far out of turn");
        } else if (seen.add(sequence)) {
            transport.handler.onFragment(
                    this,
                    OpenibFrame.header0(frame),
                    OpenibFrame.header1(frame),
                    Memory.ALL,
                    frame + OpenibFrame.HEADER,
                    length);
        } else {
            transport.counters.duplicates++;
        }
    }

    @Cold
    private void onControlFrame(int kind, long frame, int length) {
        if (kind == OpenibFrame.PATH_LOST) {
            proc.onPeerLost(this, (int) OpenibFrame.header0(frame));
        } else if (kind == OpenibFrame.BATCH) {
            Coalescer.split(this, frame + OpenibFrame.HEADER, length);
        } else if (kind == OpenibFrame.GOODBYE) {
            proc.onGoodbye();
        } else if (kind != OpenibFrame.RING_OFFER) {
            throw damaged("it is a control frame of the unknown kind " + kind);
        } else if (connection != null) {
            connection.ring.onOffer(frame, length);
        }
    }

    /** The error for a frame that no rank would send. */
    @Cold
    VerbenaException damaged(String how) {
        return new VerbenaException(
                "btl openib got a damaged frame on the path between " + portPair.describe(transport.context.self())
                        + ": " + how + ".",
                "Check that every rank runs the same version of Verbena, and look in dmesg for errors of the device.");
    }

    @Override
    @Cold
    public void want() {
        want(transport.connectTimeoutMillis);
    }

    /** Asks the peer to connect, for this long at most. */
    void want(long millis) {
        if (!wanted && ready == null) {
            wanted = true;
            limitMillis = millis;
            waitedMillis = 0;
            rejection = null;
            askNow();
            transport.watch(this);
        }
    }

    void askNow() {
        requestAgainAt = System.nanoTime();
    }

    /** Takes the next step of connecting, if it is time; true when there are no more. */
    boolean advance(long now) {
        if (joined && open().hasFirstCredits()) {
            onPeerReady();
        }
        if (wanted && now - requestAgainAt >= 0) {
            request();
        }
        return ready != null || !(wanted || joined);
    }

    private void request() {
        if (waitedMillis >= limitMillis) {
            wanted = false;
            proc.onUnanswered(
                    this,
                    new VerbenaException(
                            "the peer did not answer a request to connect in " + waitedMillis + " ms"
                                    + (rejection == null ? "" : " (" + rejection.what() + ")"),
                            "Check with ibstat that both ports are active and on one fabric, and that "
                                    + PortParams.GID_INDEX
                                    + " and " + PortParams.PKEY + " suit it. If the peer was only stopped, raise "
                                    + PortParams.CONNECT_TIMEOUT + "."));
            return;
        }
        if (waitedMillis >= PATIENCE_MILLIS) {
            proc.wantPathAfter(this);
        }
        try {
            if (!module.isDown()) {
                module.connector().request(this);
            }
        } catch (VerbsException e) {
            lose(e);
        }
        long pause = Math.min(
                Math.clamp(waitedMillis, FIRST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS), limitMillis - waitedMillis);
        waitedMillis += pause;
        requestAgainAt = System.nanoTime() + pause * 1_000_000;
    }

    private OpenibConnection open() {
        if (connection == null) {
            connection = new OpenibConnection(this, module.hca, module.maxPiece);
        }
        return connection;
    }

    @Override
    public int generation() {
        return generation;
    }

    @Override
    public boolean catchUp(int theirs) {
        proc.onPeerGeneration(this, theirs);
        return theirs == generation;
    }

    @Override
    public Wiring wiring() {
        return open().wiring;
    }

    @Override
    public RegisteredBuffer creditBuffer() {
        return open().creditBuffer;
    }

    @Override
    public boolean isJoined() {
        return joined;
    }

    @Override
    public void onJoined(long remoteCreditBuffer, int remoteKey) {
        joined = true;
        open().remoteCreditBuffer = remoteCreditBuffer;
        open().remoteCreditKey = remoteKey;
        transport.watch(this);
    }

    @Override
    public void onPeerReady() {
        if (ready == null) {
            OpenibConnection open = open();
            ready = open;
            wanted = false;
            transport.counters.connections++;
            transport.counters.pathsRegained += lost ? 1 : 0;
            transport.log.log(
                    lost ? Log.WARN : Log.INFO, "openib connected " + portPair.describe(transport.context.self()));
            lost = false;
            proc.onReady(this);
            open.establish();
        }
    }

    @Override
    public void onDisconnect(VerbsException cause) {
        rejection = cause;
        proc.onDisconnect(this, cause);
    }

    @Override
    public void lose(VerbenaException cause) {
        proc.lose(this, cause, true);
    }

    /** Takes it out of use, and stops asking for it. */
    void markLost() {
        lost = true;
        wanted = false;
    }

    /** Ends this generation, and gives up all that it has not delivered for certain. */
    void halt(int next, Collection<PendingFrame> frames, Collection<RdmaOperation> transfers) {
        generation = next;
        ready = null;
        joined = false;
        if (connection != null) {
            connection.halt(frames, transfers);
            connection = null;
        }
        if (coalescer != null) {
            coalescer.giveUp(frames);
        }
        module.connector().forget(this);
    }
}
