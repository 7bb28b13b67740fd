package io.verbena.btl.openib.transport;

import io.verbena.btl.openib.config.ConnectMethod;
import io.verbena.btl.openib.config.DataParams;
import io.verbena.btl.openib.config.PortParams;
import io.verbena.btl.openib.config.ReceiveQueues;
import io.verbena.btl.openib.connect.PathResolver;
import io.verbena.btl.openib.connect.RdmacmConnector;
import io.verbena.btl.openib.connect.UdcmConnector;
import io.verbena.btl.openib.memory.LockedMemory;
import io.verbena.btl.openib.memory.MemoryLimits;
import io.verbena.btl.openib.qp.XrcDomainFile;
import io.verbena.btl.openib.select.LocalPort;
import io.verbena.btl.openib.select.OpenibAddress;
import io.verbena.btl.openib.select.PortAddress;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.Verbs;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.mca.Log;
import io.verbena.mca.Settings;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.progress.Poller;
import io.verbena.spi.rcache.RcacheParams;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The open transport: its devices and ports, and the poll that drives them. */
public final class OpenibTransport implements Poller {
    /** Polls between looks at what is seldom ready: quiet devices, requests to connect, and the clock. Powers of two. */
    private static final int QUIET_DEVICE_POLLS = 8;

    private static final int REQUEST_POLLS = 32;
    private static final int CLOCK_POLLS = 128;

    /** The least time between looks that cost a system call. */
    private static final long EVENT_NANOS = 2_000_000;

    final ProcessContext context;
    final FragmentHandler handler;
    final ReceiveQueues queues;
    final OpenibCounters counters = new OpenibCounters();
    final OpenibProcTable procs;
    final Log log;
    final int signalInterval;
    final int ringThreshold;
    final int ringSlots;
    final int connectTimeoutMillis;
    final long retryMillis;
    final boolean coalesces;
    final PathResolver resolver;

    private final LockedMemory pinned;
    private final List<OpenPort> ports = new ArrayList<>();
    private final List<UdcmConnector> datagramConnectors = new ArrayList<>();
    private final SequencedSet<OpenibEndpoint> connecting = new LinkedHashSet<>();
    private final SequencedSet<OpenibProc> backlogged = new LinkedHashSet<>();
    private @Nullable RdmacmConnector managedConnector;
    private @Nullable XrcDomainFile xrcFile;
    private Hca[] hcas = {};
    private EagerRdmaChannel[] rings = {};
    private int polls;
    private long eventsAt = System.nanoTime();
    private boolean finalizing;
    private boolean flushed;
    private boolean closed;

    private OpenibTransport(
            ProcessContext context, FragmentHandler handler, Verbs verbs, ReceiveQueues queues, LockedMemory pinned) {
        this.context = context;
        this.handler = handler;
        this.queues = queues;
        this.pinned = pinned;
        Settings settings = context.settings();
        log = BtlComponent.FRAMEWORK.log(settings);
        signalInterval = settings.get(DataParams.SIGNAL_INTERVAL);
        ringThreshold = settings.get(DataParams.EAGER_RDMA_THRESHOLD);
        ringSlots = settings.get(DataParams.EAGER_RDMA_NUM);
        connectTimeoutMillis = settings.get(PortParams.CONNECT_TIMEOUT);
        retryMillis = PortParams.retryMillis(settings);
        coalesces = settings.get(DataParams.COALESCE);
        resolver = new PathResolver(context, verbs, queues);
        procs = new OpenibProcTable(this, ports);
    }

    /** The registered bytes that these ports need to talk to one peer each. */
    public static long startingBytes(Settings settings, ReceiveQueues queues, List<LocalPort> ports) {
        Set<Device> devices = new HashSet<>();
        for (LocalPort port : ports) {
            devices.add(port.device());
        }
        return devices.size() * Hca.startingBytes(settings, queues) + ports.size() * UdcmConnector.BYTES;
    }

    /**
     * Opens the ports, which come grouped by device; puts them on this rank's card; and returns their modules.
     *
     * @throws VerbsException if none can be opened, after it has closed their devices
     */
    public static List<Btl> open(
            ProcessContext context,
            FragmentHandler handler,
            Verbs verbs,
            List<LocalPort> ports,
            ReceiveQueues queues,
            MemoryLimits limits) {
        Settings settings = context.settings();
        OpenibTransport transport = new OpenibTransport(
                context,
                handler,
                verbs,
                queues,
                new LockedMemory(settings, limits, startingBytes(settings, queues, ports)));
        List<VerbsException> failures = new ArrayList<>();
        List<Btl> modules = new ArrayList<>();
        List<PortAddress> cards = new ArrayList<>();
        for (LocalPort local : ports) {
            OpenPort port;
            try {
                port = transport.openPort(verbs, local, transport.hcaOf(local, limits));
            } catch (VerbsException e) {
                failures.add(
                        new VerbsException("port " + local.info().name() + " cannot be opened: " + e.what(), e.fix()));
                continue;
            }
            for (int index = 0; index < local.modules(); index++) {
                port.modules.add(new OpenibBtl(transport, port, index));
            }
            transport.ports.add(port);
            modules.addAll(port.modules);
            cards.add(port.card);
        }
        if (cards.isEmpty()) {
            transport.close();
            throw failures.getFirst();
        }
        for (VerbsException failure : failures) {
            context.warn("On host " + context.self().card().host() + ", " + failure.what()
                    + ". btl openib uses the others.\n  Fix:   " + failure.fix());
        }
        OpenibAddress card =
                new OpenibAddress(queues.signature(), settings.get(PortParams.ALLOW_DIFFERENT_SUBNETS), cards);
        card.putOn(context.self().card());
        if (transport.log.enabled(Log.INFO)) {
            transport.log.log(
                    Log.INFO, "openib uses " + card.describePorts() + " with the queues " + queues.signature());
        }
        transport.counters.publish(context.perfVariables());
        context.perfVariables()
                .add(
                        "btl_openib_queue_pairs",
                        "Queue pairs that this rank has made for its connections, and holds.",
                        transport::countQueuePairs);
        transport.pinned.publish(context.perfVariables());
        context.progress().add(transport);
        return modules;
    }

    private Hca hcaOf(LocalPort port, MemoryLimits limits) {
        if (hcas.length == 0 || !hcas[hcas.length - 1].device.equals(port.device())) {
            hcas = Arrays.copyOf(hcas, hcas.length + 1);
            hcas[hcas.length - 1] =
                    new Hca(this, port, pinned, limits.ofDevice(port.info().device()));
        }
        return hcas[hcas.length - 1];
    }

    private OpenPort openPort(Verbs verbs, LocalPort local, Hca hca) {
        long xrcDomain = queues.xrc() ? joinXrcDomain(local, hca) : 0;
        if (local.method() == ConnectMethod.UDCM) {
            UdcmConnector connector = new UdcmConnector(context.peers(), resolver, procs, local, hca.memory);
            datagramConnectors.add(connector);
            return new OpenPort(context.settings(), local, hca, xrcDomain, connector, connector.number(), null);
        }
        if (managedConnector == null) {
            managedConnector = new RdmacmConnector(context.peers(), resolver, procs, verbs.openConnectionManager());
        }
        return new OpenPort(
                context.settings(),
                local,
                hca,
                xrcDomain,
                managedConnector,
                0,
                managedConnector.listen(Objects.requireNonNull(local.ip())));
    }

    /** Returns 0, after a notice, if the port must do without. */
    private long joinXrcDomain(LocalPort local, Hca hca) {
        String why = "XRC needs udcm";
        if (local.method() == ConnectMethod.UDCM) {
            try {
                xrcFile = xrcFile == null ? new XrcDomainFile(context) : xrcFile;
                if (hca.openXrc(xrcFile)) {
                    return xrcFile.id();
                }
                why = "the device has no XRC";
            } catch (VerbsException e) {
                why = e.what();
            }
        }
        context.warn("The X (XRC) queues in " + DataParams.RECEIVE_QUEUES + " run as shared (S) queues on "
                + local.info().name() + ": " + why + ".");
        return 0;
    }

    private long countQueuePairs() {
        long count = 0;
        for (Hca hca : hcas) {
            count += hca.queuePairs.count();
        }
        return count;
    }

    @Override
    @Hot(apart = true)
    public int poll() {
        int work = pollRings();
        boolean everyDevice = (++polls & (QUIET_DEVICE_POLLS - 1)) == 0;
        // Whoever waits for a frame that has just come should not also wait for the devices to be asked.
        if (work > 0 && !everyDevice) {
            return work;
        }
        for (Hca hca : hcas) {
            work += hca.poll(everyDevice);
        }
        if ((polls & (REQUEST_POLLS - 1)) == 0 || !connecting.isEmpty() || !backlogged.isEmpty()) {
            work += attend((polls & (CLOCK_POLLS - 1)) == 0 && System.nanoTime() - eventsAt > EVENT_NANOS);
        }
        return work;
    }

    @Override
    public int sweep() {
        int work = pollRings();
        for (Hca hca : hcas) {
            work += hca.poll(true);
        }
        return work + attend(true);
    }

    @Inline
    private int pollRings() {
        int work = 0;
        for (EagerRdmaChannel ring : rings) {
            work += ring.poll();
        }
        return work;
    }

    /** Does all that is not moving messages over ready paths. */
    private int attend(boolean withEvents) {
        int work = 0;
        if (withEvents) {
            eventsAt = System.nanoTime();
            for (Hca hca : hcas) {
                hca.device.pollEvents(hca);
                hca.cache.dropSomeStale();
                work += hca.closeRetired(eventsAt);
            }
            if (xrcFile != null) {
                xrcFile.unlink();
            }
        }
        work += managedConnector != null && (withEvents || !connecting.isEmpty()) ? managedConnector.poll() : 0;
        for (int index = 0; index < datagramConnectors.size(); index++) {
            work += datagramConnectors.get(index).poll();
        }
        for (int left = connecting.size(); left > 0; left--) {
            OpenibEndpoint path = connecting.removeFirst();
            if (path.advance(System.nanoTime())) {
                work++;
            } else {
                connecting.add(path);
            }
        }
        for (int left = backlogged.size(); left > 0; left--) {
            OpenibProc proc = backlogged.removeFirst();
            if (proc.sendWaiting()) {
                work++;
            } else {
                backlogged.add(proc);
            }
        }
        return work;
    }

    void watch(OpenibEndpoint path) {
        connecting.add(path);
    }

    void watch(OpenibProc proc) {
        backlogged.add(proc);
    }

    void watch(EagerRdmaChannel ring) {
        rings = Arrays.copyOf(rings, rings.length + 1);
        rings[rings.length - 1] = ring;
    }

    void forget(EagerRdmaChannel ring) {
        List<EagerRdmaChannel> others = new ArrayList<>(List.of(rings));
        others.remove(ring);
        rings = others.toArray(new EagerRdmaChannel[0]);
    }

    void onPortDown(String name) {
        if (!setDown(name, true)) {
            return;
        }
        boolean anyUp = false;
        for (OpenPort port : ports) {
            anyUp |= !port.down;
        }
        context.warn("Port " + name + " of host " + context.self().card().host() + " went down, and btl openib "
                + (anyUp
                        ? "has moved its traffic to the other ports"
                        : "has no other. What is sent waits for it, for " + Math.ceilDiv(retryMillis, 1000)
                                + " s at most")
                + ".\n  Fix:   Check its cable, its switch and the subnet manager with ibstat.");
        procs.inUse().forEach(OpenibProc::leaveDownPorts);
    }

    void onPortUp(String name) {
        if (setDown(name, false)) {
            context.warn("Port " + name + " of host " + context.self().card().host()
                    + " is back, and btl openib uses it again.");
            for (OpenibProc proc : procs.inUse()) {
                proc.onPortUp(name);
                proc.leaveDownPorts();
            }
        }
    }

    /** Returns false if that is no news, or the port is not in use. */
    private boolean setDown(String name, boolean down) {
        for (OpenPort port : ports) {
            if (port.card.name().equals(name) && port.down != down) {
                port.down = down;
                port.returnedAt = down ? null : System.nanoTime();
                return true;
            }
        }
        return false;
    }

    void expectDisconnects() {
        finalizing = true;
    }

    boolean isFinalizing() {
        return finalizing;
    }

    boolean flush() {
        boolean now = procs.flush();
        flushed |= now && finalizing;
        return now;
    }

    /** Whether everything has left since finalizing began, so that peers may be closing. */
    boolean hasFlushed() {
        return flushed;
    }

    /** Every module calls this; the first call closes all. */
    void close() {
        if (closed) {
            return;
        }
        closed = true;
        context.progress().remove(this);
        procs.sayGoodbye();
        if (managedConnector != null) {
            managedConnector.close();
        }
        for (Hca hca : hcas) {
            hca.close();
        }
        if (xrcFile != null) {
            xrcFile.close();
        }
        if (context.settings().get(RcacheParams.PRINT_STATS)) {
            System.err.println(Log.origin() + " rank " + context.self().rank() + " " + pinned.statistics());
        }
    }
}
