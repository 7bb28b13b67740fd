package io.verbena.pml.ucx;

import io.verbena.mca.Log;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.NativeCall;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Exposure;
import io.verbena.spi.pml.PmlComponent;
import io.verbena.spi.progress.Poller;
import io.verbena.spi.rcache.RegistrationCache;
import java.lang.invoke.MethodHandles;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * UCX's one-sided operations, for windows. They have a context and a worker of their own, made for the first window,
 * since a context that offers them opens more lanes to every peer.
 */
final class UcxWindows implements Poller {
    /** An idle worker has only to answer those who connect. */
    private static final int IDLE_POLLS = 64;

    final ProcessContext process;
    final UcxWorker worker;
    final UcxRegistrar registrar;
    final RegistrationCache cache;
    final UcxLockWords words;
    final byte[] address;
    final UcpRequestParam param = new UcpRequestParam();
    final ArrayDeque<UcxTransfer> idleTransfers = new ArrayDeque<>();
    final Set<UcxExposure> exposures = new HashSet<>();

    private final UcxEndpoints endpoints;
    private final long errorHandler;
    private final Map<Peer, UcxChannel> channels = new HashMap<>();
    private final List<UcxChannel> busy = new ArrayList<>();
    private int polls;

    private UcxWindows(ProcessContext process, UcxWorker worker, UcxEndpoints endpoints, UcxPinning pinning) {
        this.process = process;
        this.worker = worker;
        this.endpoints = endpoints;
        registrar = new UcxRegistrar(worker);
        cache = pinning.cacheFor(worker);
        words = new UcxLockWords(registrar);
        address = worker.address();
        errorHandler = NativeCall.callback(
                MethodHandles.lookup(), this, "onError", void.class, long.class, long.class, byte.class);
    }

    /** Returns null if UCX would only emulate the operations, or cannot open a second worker. */
    static @Nullable UcxWindows open(
            ProcessContext process, UcxWorker messages, UcxEndpoints endpoints, UcxBuffers buffers) {
        Log log = PmlComponent.FRAMEWORK.log(process.settings());
        if (messages.resources().stream().noneMatch(UcxChannel::movesData)) {
            log.log(Log.COMPONENT, "ucx: windows use messages, since no transport puts and gets by itself");
            return null;
        }
        try {
            UcxWindows windows =
                    new UcxWindows(process, messages.openForWindows(process), endpoints, buffers.pinning());
            process.progress().add(windows);
            return windows;
        } catch (VerbenaException e) {
            log.log(Log.COMPONENT, "ucx: windows use messages, since " + e.what());
            return null;
        }
    }

    Exposure expose(Memory memory, long offset, long length) {
        UcxExposure exposure = new UcxExposure(this, memory, offset, length);
        exposures.add(exposure);
        return exposure;
    }

    /** Returns null if this worker cannot reach the peer's. */
    @Nullable
    UcxChannel channelTo(Peer peer, byte[] address) {
        UcxChannel channel = channels.get(peer);
        if (channel == null) {
            try (var _ = worker.logHandler().listen()) {
                long endpoint = worker.connect(address, endpoints.isWatched(peer), errorHandler, 0);
                if (endpoint < 0) {
                    return null;
                }
                channel = new UcxChannel(this, peer, endpoint);
            }
            channels.put(peer, channel);
        }
        return channel;
    }

    /** A {@code ucp_err_handler_cb_t}. A failure matters only to the operations that it ends, and they tell of it. */
    void onError(long argument, long endpoint, byte status) {}

    /** Has a channel polled until it is idle. */
    void wake(UcxChannel channel) {
        busy.add(channel);
    }

    @Override
    public int poll() {
        return busy.isEmpty() && ++polls % IDLE_POLLS != 0 ? 0 : drive();
    }

    @Override
    public int sweep() {
        cache.dropSomeStale();
        return drive();
    }

    /** UCX's own count is left out, since it includes the tries at a lock. */
    private int drive() {
        Ucp.progress(worker.handle());
        int work = 0;
        for (int i = busy.size() - 1; i >= 0; i--) {
            UcxChannel channel = busy.get(i);
            work += channel.poll();
            if (channel.tryToRest()) {
                busy.set(i, busy.getLast());
                busy.removeLast();
            }
        }
        return work;
    }

    void close() {
        process.progress().remove(this);
        long deadline = UcxWorker.closingDeadline();
        exposures.forEach(UcxExposure::forgetKeys);
        channels.forEach((peer, channel) -> {
            channel.forgetKeys();
            if (endpoints.isWatched(peer)) {
                worker.forceShut(channel.endpoint, deadline);
            }
        });
        worker.closeWorker();
        List.copyOf(exposures).forEach(UcxExposure::close);
        cache.dropAll();
        words.close();
        worker.closeContext();
    }
}
