package io.verbena.btl.tcp;

import io.verbena.mca.Log;
import io.verbena.mca.PerfVariables;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.NativeCall;
import io.verbena.platform.net.LocalAddress;
import io.verbena.platform.net.SecretProof;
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
 * first send -&gt; TcpConnector -\                            /-&gt; TcpFrameWriter -&gt; socket
 *                              TcpHandshake -&gt; TcpLink ---
 * listener ---&gt; TcpAcceptor --/                            \-- TcpFrameReader &lt;- socket
 *               (driven by TcpEventLoop)                   (driven by TcpLinks)
 * </pre>
 */
final class TcpBtl implements Btl, Poller {
    /** With no link a poll makes no system call, and should not read the clock either. */
    private static final int IDLE_POLLS_PER_RUN = 16;

    /** A run of the event loop holds up messages, so while they flow only one in so many is made. */
    private static final int BUSY_RUN_RATIO = 20;

    private static final int NOMINAL_BANDWIDTH = 1000;

    private final ProcessContext context;
    private final FragmentHandler handler;
    private final Log log;
    private final int eagerLimit;
    private final int maxSendSize;
    private final long listenNanos;
    private final TcpInterfaces interfaces;
    private final TcpEventLoop loop = new TcpEventLoop();

    private final TcpBufferPool buffers;
    private final TcpLinks links;
    private final TcpRdma rdma;
    private final TcpAcceptor acceptor;
    private final Map<Peer, TcpEndpoint> endpoints = new HashMap<>();
    private boolean listensToOtherHosts;
    private boolean finalizing;
    private boolean carried;
    private int idlePolls;
    private int runsSkipped;
    private long nextRun = System.nanoTime();

    private TcpBtl(ProcessContext context, FragmentHandler handler) {
        this.context = context;
        this.handler = handler;
        Settings settings = context.settings();
        log = BtlComponent.FRAMEWORK.log(settings);
        eagerLimit = settings.get(TcpParams.EAGER_LIMIT).intValue();
        maxSendSize = Math.max(eagerLimit, settings.get(TcpParams.MAX_SEND_SIZE).intValue());
        listenNanos = settings.get(TcpParams.LISTEN_MICROS) * 1000L;
        interfaces = new TcpInterfaces(settings);
        buffers = new TcpBufferPool(maxSendSize
                + 2 * TcpFrame.HEADER_BYTES
                + settings.get(TcpParams.MERGE_SIZE).intValue());
        links = new TcpLinks(settings);
        rdma = new TcpRdma(settings, maxSendSize);
        acceptor = new TcpAcceptor(this);
    }

    static Btl open(ProcessContext context, FragmentHandler handler) {
        NativeCall.prepare(NativeCall.Kind.TRANSFER);
        SecretProof.prepare();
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
                btl.acceptor::dropped);
        context.progress().add(btl);
        return btl;
    }

    private void listenOnLoopback() {
        try {
            acceptor.listen(interfaces.loopback(), 0);
        } catch (IOException e) {
            throw new VerbenaException(
                    context.self() + " cannot listen on "
                            + interfaces.loopback().getHostAddress() + ": " + e.getMessage() + ".",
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
        for (LocalAddress own : interfaces.discover()) {
            try {
                acceptor.listen(own.address(), own.interfaceIndex());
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

    TcpInterfaces interfaces() {
        return interfaces;
    }

    TcpEventLoop loop() {
        return loop;
    }

    TcpBufferPool buffers() {
        return buffers;
    }

    TcpLinks links() {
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

    /** Whether any address really leads to the peer shows when it is tried, and the error then says what was tried. */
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
        if (links.isEmpty() && ++idlePolls % IDLE_POLLS_PER_RUN != 0) {
            return 0;
        }
        int work = links.poll() + rdma.reportFinished();
        carried |= work > 0;
        long overdue = System.nanoTime() - nextRun;
        if (overdue < 0) {
            return work;
        }
        if (carried && ++runsSkipped < BUSY_RUN_RATIO) {
            carried = false;
            nextRun += overdue + listenNanos;
            return work;
        }
        return work + runEventLoop();
    }

    @Override
    public int sweep() {
        return links.poll() + rdma.reportFinished() + runEventLoop();
    }

    @Cold
    private int runEventLoop() {
        runsSkipped = 0;
        int work = loop.run();
        nextRun = System.nanoTime() + (work > 0 ? 0 : listenNanos);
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
