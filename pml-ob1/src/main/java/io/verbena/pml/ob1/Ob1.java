package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** The PML over BTLs. {@link Outbox} sends, {@link Inbox} receives, and {@link Routes} knows the way. */
final class Ob1 implements Pml {
    private final ProcessContext process;
    private final Routes routes;
    private final Outbox outbox = new Outbox();
    private final Inbox inbox;

    private Ob1(ProcessContext process, List<BtlComponent> transports) {
        this.process = process;
        routes = new Routes(process, transports);
        inbox = new Inbox(process, routes, outbox);
    }

    static Pml open(ProcessContext process, List<BtlComponent> transports) {
        Ob1 pml = new Ob1(process, transports);
        pml.routes.openForThisJob(pml.inbox);
        process.progress().add(pml.outbox);
        QueueGauge.publish(process.perfVariables(), pml.inbox);
        return pml;
    }

    @Override
    public int maxTag() {
        return Integer.MAX_VALUE;
    }

    @Override
    @Hot(apart = true)
    public boolean sendNow(Peer to, int context, int source, int tag, Payload data) {
        Route route = routes.to(to);
        if (data.size() > route.eagerAllowance || !route.waitingSends.isEmpty() || outbox.isPollDue(data.size())) {
            return false;
        }
        try {
            return route.sendOrdered(Header.MATCH, context, Header.pair(source, tag), data, data.size());
        } catch (BufferLostException e) {
            return false;
        }
    }

    @Override
    @Hot(apart = true)
    public Operation send(Peer to, int context, int source, int tag, Payload data, boolean synchronous) {
        Route route = routes.to(to);
        SendOperation send = outbox.idleSends.take();
        if (send == null) {
            send = new SendOperation(outbox, route);
        }
        send.start(route, context, Header.pair(source, tag), data, synchronous);
        return send;
    }

    @Override
    @Hot(apart = true)
    public Operation receive(int context, int source, int tag, Payload into) {
        return inbox.receive(context, source, tag, into);
    }

    @Override
    public @Nullable Envelope probe(int context, int source, int tag) {
        return inbox.unexpected.find(context, source, tag);
    }

    @Override
    public @Nullable Envelope claim(int context, int source, int tag) {
        return inbox.claim(context, source, tag);
    }

    @Override
    public Operation receiveClaimed(Envelope message, Payload into) {
        return inbox.receive((Message) message, into);
    }

    @Override
    public boolean listUnmatched(ObjIntConsumer<Envelope> each) {
        for (Message message = inbox.unexpected.oldest(); message != null; message = message.newer) {
            each.accept(message, message.context());
        }
        return true;
    }

    @Override
    public String transportTo(Peer peer) {
        return routes.to(peer).transport;
    }

    @Override
    public @Nullable Endpoint rdmaEndpoint(Peer peer) {
        for (Endpoint endpoint : routes.to(peer).endpoints) {
            if (endpoint.btl().rdma() != null && endpoint.isUsable()) {
                return endpoint;
            }
        }
        return null;
    }

    @Override
    public void prepareForOtherJobs(boolean onOtherMachines) {
        routes.openTheRest(inbox);
        if (onOtherMachines) {
            for (Btl module : routes.modules()) {
                module.prepareForOtherHosts();
            }
        }
    }

    @Override
    public String describeTransports() {
        return "pml ob1 " + routes.describe();
    }

    @Override
    public void expectDisconnects() {
        for (Btl module : routes.modules()) {
            module.expectDisconnects();
        }
    }

    @Override
    public boolean isFlushed() {
        boolean flushed = outbox.isEmpty();
        for (Btl module : routes.modules()) {
            flushed &= module.isFlushed();
        }
        return flushed;
    }

    @Override
    public void close() {
        process.progress().remove(outbox);
        for (Btl module : routes.modules()) {
            module.close();
        }
    }
}
