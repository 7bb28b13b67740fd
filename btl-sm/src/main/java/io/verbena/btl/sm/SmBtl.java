package io.verbena.btl.sm;

import io.verbena.mca.Settings;
import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.linux.SharedFile;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.progress.Poller;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Owns this rank's shared file, and polls the rings that its peers have made for it. */
final class SmBtl implements Btl, Poller {
    private static final String CARD_KEY = "btl_sm";

    private final ProcessContext context;
    private final FragmentHandler handler;
    private final int eagerLimit;
    private final int maxSendSize;
    private final SharedFile file;
    private final Geometry geometry;
    private final Doorbell doorbell;
    private final Slots slots;
    private final Map<Peer, SmEndpoint> endpoints = new HashMap<>();
    /** Calls that are not answered yet; one from another job waits until this process has met that job. */
    private final ArrayDeque<Doorbell.Call> calls = new ArrayDeque<>();

    private RingReader[] readers = {};
    private long rings;
    private boolean unanswered;

    SmBtl(ProcessContext context, FragmentHandler handler) {
        this.context = context;
        this.handler = handler;
        Settings settings = context.settings();
        eagerLimit = settings.get(SmComponent.EAGER_LIMIT).intValue();
        maxSendSize =
                Math.max(eagerLimit, settings.get(SmComponent.MAX_SEND_SIZE).intValue());
        file = SharedFile.create(settings);
        geometry = Geometry.of(settings, file.handle(), context.hosts().localSize(), maxSendSize);
        file.reserve(0, geometry.doorbellBytes());
        doorbell = new Doorbell(file, geometry);
        doorbell.sign();
        slots = new Slots(file, geometry);
        context.self().card().put(CARD_KEY, geometry.encode());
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
            if (entry != null) {
                endpoint = new SmEndpoint(this, context, peer, Geometry.decode(entry));
                endpoints.put(peer, endpoint);
            }
        }
        return endpoint;
    }

    long ringCount() {
        return rings;
    }

    RingWriter addRing() {
        long offset = geometry.ringOffset(rings++);
        file.reserve(offset, geometry.ringBytes());
        return new RingWriter(Shared.map(file, offset, geometry.ringBytes()), geometry.ringSize(), slots);
    }

    @Override
    @Hot
    public int poll() {
        if (unanswered || doorbell.hasCall()) {
            answerCalls();
        }
        int work = 0;
        for (RingReader reader : readers) {
            work += reader.poll();
        }
        return work;
    }

    @Cold
    private void answerCalls() {
        while (doorbell.hasCall()) {
            calls.add(doorbell.takeCall());
        }
        for (int left = calls.size(); left > 0; left--) {
            Doorbell.Call call = calls.remove();
            Peer caller = context.peers().find(call.jobId(), call.rank());
            SmEndpoint endpoint = caller == null ? null : endpoint(caller);
            if (endpoint == null) {
                calls.add(call);
            } else {
                readers = Arrays.copyOf(readers, readers.length + 1);
                readers[readers.length - 1] = endpoint.attach(call.ring(), handler);
            }
        }
        unanswered = !calls.isEmpty();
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
        doorbell.close();
        file.close();
    }
}
