package io.verbena.pml.ucx;

import io.verbena.platform.jit.Hot;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Poller;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The PML on UCX tag matching. {@link Sender} sends, {@link Transfers} follows operations, and {@link Connections} knows the way. */
final class UcxPml implements Pml, Poller {
    private final ProcessContext process;
    private final Worker worker;
    private final long handle;
    private final long copyLimit;
    private final Connections connections;
    private final Transfers transfers;
    private final Sender sender;
    private final Match probed = new Match();

    private UcxPml(ProcessContext process, Worker worker) {
        this.process = process;
        this.worker = worker;
        handle = worker.handle();
        copyLimit = process.settings().get(UcxParams.COPY_LIMIT);
        connections = new Connections(process, handle);
        transfers = new Transfers(process, handle);
        sender = new Sender(process, transfers);
    }

    static Pml open(ProcessContext process, Worker worker) {
        UcxPml pml = new UcxPml(process, worker);
        worker.warnings().forEach(warning -> process.warn("UCX: " + warning));
        process.self().card().put(Connections.CARD_KEY, worker.address());
        process.progress().add(pml);
        process.perfVariables().add("pml_ucx_endpoints", "UCX endpoints made to peers.", pml.connections::count);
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
    public int maxTag() {
        return Tags.MAX_TAG;
    }

    @Override
    @Hot(apart = true)
    public boolean sendNow(Peer to, int context, int source, int tag, Payload data) {
        return sender.sendNow(connections.to(to), Tags.of(context, source, tag), data);
    }

    @Override
    public Operation send(Peer to, int context, int source, int tag, Payload data, boolean synchronous) {
        return sender.send(connections.to(to), Tags.of(context, source, tag), data, synchronous);
    }

    @Override
    @Hot(apart = true)
    public Operation receive(int context, int source, int tag, Payload into) {
        long ucxTag = Tags.of(context, source, tag);
        Transfer transfer = transfers.take();
        Options options = transfers.optionsFor(transfer).alwaysRequest();
        long buffer = bufferFor(transfer, into, options);
        return follow(
                transfer, Ucp.receive(handle, buffer, into.size(), ucxTag, Tags.mask(source, tag), options.address()));
    }

    @Override
    public Operation receiveClaimed(Envelope message, Payload into) {
        Transfer transfer = transfers.take();
        Options options = transfers.optionsFor(transfer).alwaysRequest();
        long buffer = bufferFor(transfer, into, options);
        return follow(
                transfer,
                Ucp.receiveMessage(handle, buffer, into.size(), ((Match.Claimed) message).handle(), options.address()));
    }

    @Hot
    private long bufferFor(Transfer transfer, Payload into, Options options) {
        transfer.payload.set(into);
        if (into.isContiguous() && into.memory().hasStableAddress()) {
            return into.memory().start() + into.offset();
        }
        if (into.size() <= copyLimit) {
            return transfer.useCopy(process.scratch().take(into.size()));
        }
        options.datatype(transfers.packingDatatype());
        return transfer.number;
    }

    private Operation follow(Transfer receive, long request) {
        if (request <= 0) {
            throw transfers.failToReceive(request);
        }
        transfers.track(receive, request);
        return receive;
    }

    @Override
    public @Nullable Envelope probe(int context, int source, int tag) {
        return Ucp.probe(handle, Tags.of(context, source, tag), Tags.mask(source, tag), false, probed.address()) == 0
                ? null
                : probed;
    }

    @Override
    public @Nullable Envelope claim(int context, int source, int tag) {
        long message = Ucp.probe(handle, Tags.of(context, source, tag), Tags.mask(source, tag), true, probed.address());
        return message == 0 ? null : new Match.Claimed(message, probed.source(), probed.tag(), probed.bytes());
    }

    @Override
    @Hot(apart = true)
    public int poll() {
        int work = transfers.poll();
        connections.poll();
        return work;
    }

    @Override
    public int sweep() {
        connections.sweep();
        sender.sweep();
        return poll();
    }

    /** The worker's address, which is on the card already, serves any job. */
    @Override
    public void prepareForOtherJobs(boolean onOtherMachines) {}

    /** Connects to this process, to one other on its host and to one on another host, and shows what UCX picks. */
    @Override
    public String describeTransports() {
        Set<String> lanes = new LinkedHashSet<>(connections.lanesTo(process.self()));
        Set<Boolean> localities = new HashSet<>();
        int size = process.self().job().size();
        for (int step = 1; step < size; step++) {
            int rank = (process.self().rank() + step) % size;
            if (localities.add(process.hosts().isLocal(rank))) {
                lanes.addAll(connections.lanesTo(process.peers().get(rank)));
            }
        }
        return "pml ucx transports " + String.join(",", lanes);
    }

    /** A process of another job may have ended, and taken its lanes with it. */
    @Override
    public String transportTo(Peer peer) {
        return peer.isOfOtherJob() ? "ucx" : "ucx " + String.join(",", new LinkedHashSet<>(connections.lanesTo(peer)));
    }

    @Override
    public void expectDisconnects() {
        connections.startFlush();
    }

    @Override
    public boolean isFlushed() {
        return connections.isFlushed();
    }

    @Override
    public void close() {
        process.progress().remove(this);
        transfers.abandonAll();
        connections.close();
        worker.close();
        transfers.close();
    }
}
