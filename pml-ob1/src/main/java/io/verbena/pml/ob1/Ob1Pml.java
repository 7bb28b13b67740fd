package io.verbena.pml.ob1;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Exposure;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.pml.PmlObserver;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** The PML over BTLs. {@link Ob1Sender} sends, {@link Ob1Receiver} receives, and {@link Bml} finds the BTLs for a peer. */
final class Ob1Pml implements Pml {
    private final ProcessContext process;
    private final Bml bml;
    private final Ob1Sender sender = new Ob1Sender();
    private final Ob1Receiver receiver;

    private Ob1Pml(ProcessContext process, List<BtlComponent> transports) {
        this.process = process;
        bml = new Bml(process, transports);
        receiver = new Ob1Receiver(process, bml, sender);
    }

    static Pml open(ProcessContext process, List<BtlComponent> transports) {
        Ob1Pml pml = new Ob1Pml(process, transports);
        pml.bml.openForThisJob(pml.receiver);
        process.progress().add(pml.sender);
        Ob1PerfVariables.addQueues(process.perfVariables(), pml.receiver);
        return pml;
    }

    @Override
    public int maxTag() {
        return Integer.MAX_VALUE;
    }

    @Override
    @Hot(apart = true)
    public boolean sendNow(Peer to, int context, int source, int tag, Payload data) {
        Ob1Proc proc = bml.to(to);
        if (data.size() > proc.eagerAllowance || !proc.pendingSends.isEmpty() || sender.isPollDue(data.size())) {
            return false;
        }
        try {
            return proc.sendOrdered(Ob1Header.MATCH, context, Ob1Header.pair(source, tag), data, data.size());
        } catch (BufferLostException e) {
            return false;
        }
    }

    @Override
    @Hot(apart = true)
    public Operation send(Peer to, int context, int source, int tag, Payload data, boolean synchronous) {
        Ob1Proc proc = bml.to(to);
        Ob1SendRequest send = sender.freeSends.take();
        if (send == null) {
            send = new Ob1SendRequest(sender, proc);
        }
        send.start(proc, context, Ob1Header.pair(source, tag), data, synchronous);
        return send;
    }

    @Override
    @Hot(apart = true)
    public Operation receive(int context, int source, int tag, Payload into) {
        return receiver.receive(context, source, tag, into);
    }

    @Override
    public @Nullable Envelope probe(int context, int source, int tag) {
        return receiver.unexpected.find(context, source, tag);
    }

    @Override
    public @Nullable Envelope claim(int context, int source, int tag) {
        return receiver.claim(context, source, tag);
    }

    @Override
    public Operation receiveClaimed(Envelope message, Payload into) {
        return receiver.receive((RecvFragment) message, into);
    }

    @Override
    public void observe(@Nullable PmlObserver observer) {
        receiver.flowControl.observe(observer);
    }

    @Override
    public void failPeer(Peer peer) {
        Ob1Proc proc = bml.to(peer);
        proc.failed = true;
        proc.eagerAllowance = -1;
        for (Endpoint endpoint : proc.endpoints) {
            endpoint.abandon();
        }
        List<RendezvousRecv> open = receiver.rendezvousIds.all();
        sender.fail(proc);
        open.forEach(RendezvousRecv::failIfPeerHas);
    }

    @Override
    public void failReceives(int context, int source, Outcome outcome) {
        fail(receiver.posted.takeAll(context, source, true), outcome);
    }

    @Override
    public void failReceivesNaming(int context, int source, Outcome outcome) {
        fail(receiver.posted.takeAll(context, source, false), outcome);
    }

    private static void fail(List<Ob1RecvRequest> receives, Outcome outcome) {
        for (Ob1RecvRequest receive : receives) {
            receive.endUnmatched(outcome);
        }
    }

    @Override
    public boolean listUnmatched(ObjIntConsumer<Envelope> each) {
        for (RecvFragment message = receiver.unexpected.oldest(); message != null; message = message.newer) {
            each.accept(message, message.context());
        }
        return true;
    }

    @Override
    public String transportTo(Peer peer) {
        return bml.to(peer).transport;
    }

    @Override
    public @Nullable Exposure expose(Memory memory, long offset, long length) {
        for (Btl module : bml.modules()) {
            Rdma rdma = module.rdma();
            if (rdma != null && rdma.has(Rdma.Capability.OFFLOADED)) {
                return new Ob1Exposure(bml, memory, offset, length);
            }
        }
        return null;
    }

    @Override
    public void prepareForOtherJobs(boolean onOtherMachines) {
        bml.openTheRest(receiver);
        if (onOtherMachines) {
            for (Btl module : bml.modules()) {
                module.prepareForOtherHosts();
            }
        }
    }

    @Override
    public String describeTransports() {
        return "pml ob1 " + bml.describe();
    }

    @Override
    public void expectDisconnects() {
        for (Btl module : bml.modules()) {
            module.expectDisconnects();
        }
    }

    @Override
    public boolean isFlushed() {
        boolean flushed = sender.isEmpty();
        for (Btl module : bml.modules()) {
            flushed &= module.isFlushed();
        }
        return flushed;
    }

    @Override
    public void close() {
        process.progress().remove(sender);
        for (Btl module : bml.modules()) {
            module.close();
        }
    }
}
