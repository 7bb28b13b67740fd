package io.verbena.btl.sm;

import io.verbena.mca.Settings;
import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.linux.CrossMemoryAttach;
import io.verbena.platform.linux.SharedFile;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.progress.Poller;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Owns this rank's shared file, and polls the rings that its peers have made for it. */
final class SmBtl implements Btl, Poller {
    private static final String CARD_KEY = "btl_sm";
    private static final String REACH_KEY = "btl_sm_reach";

    final CmaSingleCopy.Total singleCopied = new CmaSingleCopy.Total();

    private final ProcessContext context;
    private final FragmentHandler handler;
    private final int eagerLimit;
    private final int maxSendSize;
    private final SharedFile file;
    private final SmSegmentLayout layout;
    private final SmConnectQueue connectQueue;
    private final SmSlotPool slots;
    private final Map<Peer, SmEndpoint> endpoints = new HashMap<>();
    /** Rings that are not attached yet; one from another job waits until this process has met that job. */
    private final ArrayDeque<SmConnectQueue.Entry> pendingConnects = new ArrayDeque<>();

    private SmRingReader[] readers = {};
    private long rings;
    private boolean hasPending;

    SmBtl(ProcessContext context, FragmentHandler handler) {
        this.context = context;
        this.handler = handler;
        Settings settings = context.settings();
        eagerLimit = settings.get(SmComponent.EAGER_LIMIT).intValue();
        maxSendSize =
                Math.max(eagerLimit, settings.get(SmComponent.MAX_SEND_SIZE).intValue());
        file = context.containers().createSharedFile();
        layout = SmSegmentLayout.of(settings, file.handle(), context.hosts().localSize(), maxSendSize);
        file.reserve(0, layout.connectQueueBytes());
        connectQueue = layout.mapConnectQueue(file);
        connectQueue.writeCookie();
        slots = new SmSlotPool(file, layout);
        context.self().card().put(CARD_KEY, layout.encode());
        context.self().card().put(REACH_KEY, context.containers().reach().getBytes(StandardCharsets.UTF_8));
        if (SmComponent.usesSingleCopy(settings)) {
            CrossMemoryAttach.admitPeers();
        }
        context.perfVariables()
                .add(
                        "btl_sm_single_copy_bytes",
                        "Bytes that this rank has had the kernel copy from or to its peers.",
                        singleCopied);
        context.progress().add(this);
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
        return 100_000;
    }

    @Override
    public @Nullable SmEndpoint endpoint(Peer peer) {
        SmEndpoint endpoint = endpoints.get(peer);
        if (endpoint == null && peer.isLocal() && !peer.isSelf()) {
            byte[] entry = peer.card().get(CARD_KEY);
            if (entry != null && canShareWith(peer)) {
                endpoint = new SmEndpoint(this, context, peer, SmSegmentLayout.decode(entry));
                endpoints.put(peer, endpoint);
            }
        }
        return endpoint;
    }

    private boolean canShareWith(Peer peer) {
        byte[] reach = peer.card().get(REACH_KEY);
        return !(peer.isOfOtherJob() || context.containers().areInUse())
                || (reach != null && context.containers().canShare(new String(reach, StandardCharsets.UTF_8)));
    }

    long ringCount() {
        return rings;
    }

    SmRingWriter addRing() {
        long offset = layout.ringOffset(rings++);
        file.reserve(offset, layout.ringBytes());
        return new SmRingWriter(SmSegmentLayout.map(file, offset, layout.ringBytes()), layout.ringSize(), slots);
    }

    @Override
    @Hot
    public int poll() {
        if (hasPending || connectQueue.hasEntry()) {
            acceptConnects();
        }
        int work = 0;
        for (SmRingReader reader : readers) {
            work += reader.poll();
        }
        return work;
    }

    @Cold
    private void acceptConnects() {
        while (connectQueue.hasEntry()) {
            pendingConnects.add(connectQueue.take());
        }
        for (int left = pendingConnects.size(); left > 0; left--) {
            SmConnectQueue.Entry entry = pendingConnects.remove();
            Peer peer = context.peers().find(entry.jobId(), entry.rank());
            SmEndpoint endpoint = peer == null ? null : endpoint(peer);
            if (endpoint == null) {
                pendingConnects.add(entry);
                continue;
            }
            SmRingReader reader = endpoint.attach(entry.ring(), handler);
            if (reader != null) {
                readers = Arrays.copyOf(readers, readers.length + 1);
                readers[readers.length - 1] = reader;
            }
        }
        hasPending = !pendingConnects.isEmpty();
    }

    @Override
    public boolean isFlushed() {
        for (SmEndpoint endpoint : endpoints.values()) {
            if (!endpoint.isAttached()) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void close() {
        context.progress().remove(this);
        connectQueue.close();
        file.close();
    }
}
