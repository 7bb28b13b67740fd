package io.verbena.btl.tcp;

import io.verbena.mca.Log;
import io.verbena.mca.PerfVariables;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.NativeCall;
import io.verbena.platform.net.LocalAddress;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.progress.Poller;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The one module of the TCP BTL, which serves every interface.
 *
 * <pre>
 * first send -&gt; Dialler -----\                        /-&gt; Outbox -&gt; socket
 *                             Handshake -&gt; Link ------
 * listener ---&gt; Switchboard -/                        \-- Inbox &lt;-- socket
 *               (driven by SetUpLoop)                 (driven by Links)
 * </pre>
 */
final class TcpBtl implements Btl, Poller {
    /** With no link a poll makes no system call, and should not read the clock either. */
    private static final int IDLE_POLLS_PER_LOOK = 16;

    /** A look holds up messages, so while they flow only one in so many is made. */
    private static final int BUSY_LOOK_RATIO = 20;

    private static final int NOMINAL_BANDWIDTH = 1000;

    private final ProcessContext context;
    private final FragmentHandler handler;
    private final Log log;
    private final int eagerLimit;
    private final int maxSendSize;
    private final long lookNanos;
    private final Network network;
    private final SetUpLoop loop = new SetUpLoop();

    private final Buffers buffers;
    private final Links links;
    private final TcpRdma rdma;
    private final Switchboard switchboard;
    private final Map<Peer, TcpEndpoint> endpoints = new HashMap<>();
    private boolean listensToOtherHosts;
    private boolean finalizing;
    private boolean carried;
    private int idlePolls;
    private int looksSkipped;
    private long nextLook = System.nanoTime();

    private TcpBtl(ProcessContext context, FragmentHandler handler) {
        this.context = context;
        this.handler = handler;
        Settings settings = context.settings();
        log = BtlComponent.FRAMEWORK.log(settings);
        eagerLimit = settings.get(TcpParams.EAGER_LIMIT).intValue();
        maxSendSize = Math.max(eagerLimit, settings.get(TcpParams.MAX_SEND_SIZE).intValue());
        lookNanos = settings.get(TcpParams.LISTEN_MICROS) * 1000L;
        network = new Network(settings);
        buffers = new Buffers(maxSendSize
                + 2 * Frame.HEADER_BYTES
                + settings.get(TcpParams.MERGE_SIZE).intValue());
        links = new Links(settings);
        rdma = new TcpRdma(settings, maxSendSize);
        switchboard = new Switchboard(this);
    }

    static Btl open(ProcessContext context, FragmentHandler handler) {
        NativeCall.prepare(NativeCall.Kind.TRANSFER);
        TcpBtl btl = new TcpBtl(context, handler);
        btl.listenOnLoopback();
        if (context.hosts().spansMachines()) {
            btl.prepareForOtherHosts();
        }
        PerfVariables counters = context.perfVariables();
        counters.add("btl_tcp_connections", "TCP connections made to peers.", btl.links::connections);
        counters.add(
                "btl_tcp_merged_sends",
                "Fragments that were held back to share a write with others.",
                btl.links::merged);
        counters.add(
                "btl_tcp_dropped_callers",
                "Connections dropped because they did not prove the job's secret.",
                btl.switchboard::dropped);
        context.progress().add(btl);
        return btl;
    }

    private void listenOnLoopback() {
        try {
            switchboard.listen(network.loopback(), 0);
        } catch (IOException e) {
            throw new VerbenaException(
                    context.self() + " cannot listen on " + network.loopback().getHostAddress() + ": " + e.getMessage()
                            + ".",
                    "Bring loopback up (ip link set lo up), or do without TCP: --mca btl ^tcp.",
                    e);
        }
    }

    @Override
    public void prepareForOtherHosts() {
        if (listensToOtherHosts) {
            return;
        }
        listensToOtherHosts = true;
        for (LocalAddress own : network.discover()) {
            try {
                switchboard.listen(own.address(), own.interfaceIndex());
            } catch (IOException e) {
                log(Log.WARN, "cannot listen on " + own + ": " + e.getMessage());
            }
        }
    }

    ProcessContext context() {
        return context;
    }

    FragmentHandler handler() {
        return handler;
    }

    Network network() {
        return network;
    }

    SetUpLoop loop() {
        return loop;
    }

    Buffers buffers() {
        return buffers;
    }

    Links links() {
        return links;
    }

    boolean isFinalizing() {
        return finalizing;
    }

    void log(int level, String text) {
        log.log(level, "tcp: " + text);
    }

    @Override
    public int eagerLimit() {
        return eagerLimit;
    }

    @Override
    public int maxSendSize() {
        return maxSendSize;
    }

    @Override
    public long bandwidth() {
        return NOMINAL_BANDWIDTH;
    }

    @Override
    public TcpRdma rdma() {
        return rdma;
    }

    /** Whether any address really leads to the peer shows when it is dialled, and the error then says what was tried. */
    @Override
    public @Nullable Endpoint endpoint(Peer peer) {
        return peer.isSelf() || peer.card().get(TcpComponent.CARD_KEY) == null ? null : endpointOf(peer);
    }

    TcpEndpoint endpointOf(Peer peer) {
        TcpEndpoint endpoint = endpoints.get(peer);
        if (endpoint == null) {
            endpoint = new TcpEndpoint(this, peer);
            endpoints.put(peer, endpoint);
        }
        return endpoint;
    }

    @Override
    @Hot(apart = true)
    public int poll() {
        if (links.isEmpty() && ++idlePolls % IDLE_POLLS_PER_LOOK != 0) {
            return 0;
        }
        int work = links.poll() + rdma.reportFinished();
        carried |= work > 0;
        long overdue = System.nanoTime() - nextLook;
        if (overdue < 0) {
            return work;
        }
        if (carried && ++looksSkipped < BUSY_LOOK_RATIO) {
            carried = false;
            nextLook += overdue + lookNanos;
            return work;
        }
        return work + look();
    }

    @Override
    public int sweep() {
        return links.poll() + rdma.reportFinished() + look();
    }

    @Cold
    private int look() {
        looksSkipped = 0;
        int work = loop.run();
        nextLook = System.nanoTime() + (work > 0 ? 0 : lookNanos);
        return work;
    }

    @Override
    public boolean isFlushed() {
        return links.isFlushed();
    }

    @Override
    public void expectDisconnects() {
        finalizing = true;
    }

    @Override
    public void close() {
        context.progress().remove(this);
        links.close();
        loop.close();
        buffers.close();
    }
}
