package io.verbena.pml.ucx;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Exposure;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import io.verbena.spi.progress.Poller;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The PML on UCX tag matching. {@link UcxSender} sends, {@link UcxRequests} completes requests, and {@link UcxEndpoints} connects. */
final class UcxPml implements Pml, Poller {
    private final ProcessContext process;
    private final UcxWorker worker;
    private final long handle;
    private final long copyLimit;
    private final UcxEndpoints endpoints;
    private final UcxRequests requests;
    private final UcxBuffers buffers;
    private final UcxSender sender;
    private final UcpTagRecvInfo probed = new UcpTagRecvInfo();
    private @Nullable UcxWindows windows;
    private boolean triedWindows;
    private long receives;

    private UcxPml(ProcessContext process, UcxWorker worker) {
        this.process = process;
        this.worker = worker;
        handle = worker.handle();
        copyLimit = process.settings().get(UcxParams.COPY_LIMIT);
        endpoints = new UcxEndpoints(process, worker);
        requests = new UcxRequests(process, handle);
        buffers = new UcxBuffers(process, worker, requests);
        sender = new UcxSender(process, requests, buffers);
    }

    static Pml open(ProcessContext process, UcxWorker worker) {
        UcxPml pml = new UcxPml(process, worker);
        worker.warnings().forEach(warning -> process.warn("UCX: " + warning));
        process.self().card().put(UcxEndpoints.CARD_KEY, worker.address());
        process.progress().add(pml);
        process.perfVariables().add("pml_ucx_endpoints", "UCX endpoints made to peers.", pml.endpoints::count);
        process.perfVariables()
                .add(
                        "pml_ucx_held_sends",
                        "Sends that waited for a receive because too many were unreceived.",
                        pml.sender::heldSends);
        return pml;
    }

    @Override
    public boolean tellsOfLostBuffers() {
        return false;
    }

    @Override
    public boolean cancelsSends() {
        return false;
    }

    @Override
    public boolean takesGpuMemory() {
        return buffers.takesGpuMemory();
    }

    @Override
    public int maxTag() {
        return UcxTag.MAX_TAG;
    }

    @Override
    @Hot(apart = true)
    public boolean sendNow(Peer to, int context, int source, int tag, Payload data) {
        return sender.sendNow(endpoints.to(to), UcxTag.of(context, source, tag), data);
    }

    @Override
    public Operation send(Peer to, int context, int source, int tag, Payload data, boolean synchronous) {
        return sender.send(endpoints.to(to), UcxTag.of(context, source, tag), data, synchronous);
    }

    @Override
    @Hot(apart = true)
    public Operation receive(int context, int source, int tag, Payload into) {
        UcxRequest request = requests.take();
        request.context = context;
        request.source = source;
        request.wantedTag = tag;
        request.order = ++receives;
        return post(request, into);
    }

    @Inline
    private Operation post(UcxRequest request, Payload into) {
        long ucxTag = UcxTag.of(request.context, request.source, request.wantedTag);
        long mask = UcxTag.mask(request.source, request.wantedTag);
        UcpRequestParam param = requests.paramFor(request).alwaysRequest();
        long buffer = bufferFor(request, into, param);
        return follow(request, Ucp.receive(handle, buffer, into.size(), ucxTag, mask, param.address()));
    }

    @Override
    public Operation receiveClaimed(Envelope message, Payload into) {
        UcxRequest request = requests.take();
        UcpTagRecvInfo.Claimed claimed = (UcpTagRecvInfo.Claimed) message;
        request.context = claimed.context();
        request.source = claimed.source();
        UcpRequestParam param = requests.paramFor(request).alwaysRequest();
        long buffer = bufferFor(request, into, param);
        return follow(request, Ucp.receiveMessage(handle, buffer, into.size(), claimed.handle(), param.address()));
    }

    @Hot
    private long bufferFor(UcxRequest request, Payload into, UcpRequestParam param) {
        request.payload.set(into);
        if (into.size() > copyLimit) {
            return buffers.describe(request, param);
        }
        long address = into.stableAddress();
        return address != 0 ? address : request.useCopy(process.scratch().take(into.size()));
    }

    private Operation follow(UcxRequest receive, long result) {
        if (result <= 0) {
            requests.holdBroken(receive, result);
        } else {
            requests.track(receive, result);
        }
        return receive;
    }

    @Override
    public @Nullable Envelope probe(int context, int source, int tag) {
        return Ucp.probe(handle, UcxTag.of(context, source, tag), UcxTag.mask(source, tag), false, probed.address())
                        == 0
                ? null
                : probed;
    }

    @Override
    public @Nullable Envelope claim(int context, int source, int tag) {
        long message =
                Ucp.probe(handle, UcxTag.of(context, source, tag), UcxTag.mask(source, tag), true, probed.address());
        return message == 0
                ? null
                : new UcpTagRecvInfo.Claimed(message, context, probed.source(), probed.tag(), probed.bytes());
    }

    @Override
    @Hot(apart = true)
    public int poll() {
        int work = requests.poll();
        endpoints.poll();
        return work;
    }

    @Override
    public int sweep() {
        endpoints.sweep();
        sender.sweep();
        requests.sweep();
        buffers.sweep();
        return poll();
    }

    @Override
    public void failPeer(Peer peer) {
        endpoints.fail(peer);
        requests.failOperations();
    }

    @Override
    public void failReceives(int context, int source, Outcome outcome) {
        requests.failReceives(context, source, outcome, true);
    }

    @Override
    public void failReceivesNaming(int context, int source, Outcome outcome) {
        requests.failReceives(context, source, outcome, false);
        for (UcxRequest request : requests.takeBackUnmatched(context)) {
            Payload into = new Payload().set(request.payload);
            request.dropMemory();
            post(request, into);
        }
    }

    @Override
    public String oscComponent() {
        return "ucx";
    }

    @Override
    public @Nullable Exposure expose(Memory memory, long offset, long length) {
        if (!triedWindows) {
            triedWindows = true;
            windows = UcxWindows.open(process, worker, endpoints, buffers);
        }
        return windows == null ? null : windows.expose(memory, offset, length);
    }

    /** The worker's address, which is on the card already, serves any job. */
    @Override
    public void prepareForOtherJobs(boolean onOtherMachines) {}

    /** Connects to this process, to one other on its host and to one on another host, and shows what UCX picks. */
    @Override
    public String describeTransports() {
        Set<String> lanes = new LinkedHashSet<>(endpoints.lanesTo(process.self()));
        Set<Boolean> localities = new HashSet<>();
        int size = process.self().job().size();
        for (int step = 1; step < size; step++) {
            int rank = (process.self().rank() + step) % size;
            if (localities.add(process.hosts().isLocal(rank))) {
                lanes.addAll(endpoints.lanesTo(process.peers().get(rank)));
            }
        }
        return "pml ucx transports " + String.join(",", lanes);
    }

    /** A process of another job may have ended, and taken its lanes with it. */
    @Override
    public String transportTo(Peer peer) {
        return peer.isOfOtherJob() ? "ucx" : "ucx " + String.join(",", new LinkedHashSet<>(endpoints.lanesTo(peer)));
    }

    @Override
    public void expectDisconnects() {
        endpoints.startFlush(requests.endpointsWithSends());
    }

    @Override
    public boolean isFlushed() {
        return endpoints.isFlushed();
    }

    @Override
    public void close() {
        process.progress().remove(this);
        requests.abandonAll();
        endpoints.close();
        if (windows != null) {
            windows.close();
        }
        worker.closeWorker();
        requests.close();
        buffers.close();
        worker.closeContext();
    }
}
