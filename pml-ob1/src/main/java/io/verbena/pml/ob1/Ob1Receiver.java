package io.verbena.pml.ob1;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Operation;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes every fragment that arrives, restores each peer's order, and matches messages with receives. */
final class Ob1Receiver implements FragmentHandler {
    final Ob1Sender sender;
    final PostedReceives posted = new PostedReceives();
    final UnexpectedMessages unexpected = new UnexpectedMessages();
    final RequestIds<RendezvousRecv> rendezvousIds = new RequestIds<>();
    final Ob1FreeList<Ob1RecvRequest> freeReceives = new Ob1FreeList<>();
    final Ob1FlowControl flowControl;
    final int pipelineDepth;

    private final Bml bml;
    private final RecvFragmentPool fragments;

    Ob1Receiver(ProcessContext context, Bml bml, Ob1Sender sender) {
        this.bml = bml;
        this.sender = sender;
        flowControl = new Ob1FlowControl(context, sender);
        fragments = new RecvFragmentPool(context.settings().get(Ob1Component.POOL_LIMIT));
        pipelineDepth = context.settings().get(Ob1Component.PIPELINE_DEPTH);
    }

    @Inline
    Operation receive(int context, int source, int tag, Payload into) {
        RecvFragment message = claim(context, source, tag);
        if (message != null) {
            return receive(message, into);
        }
        Ob1RecvRequest receive = newReceive(into);
        posted.add(context, source, tag, receive);
        return receive;
    }

    @Nullable
    @Inline
    RecvFragment claim(int context, int source, int tag) {
        RecvFragment message = unexpected.find(context, source, tag);
        if (message != null) {
            unexpected.remove(message);
            flowControl.released(message);
        }
        return message;
    }

    Operation receive(RecvFragment message, Payload into) {
        Ob1RecvRequest receive = newReceive(into);
        deliver(message, receive);
        return receive;
    }

    @Inline
    private Ob1RecvRequest newReceive(Payload into) {
        Ob1RecvRequest receive = freeReceives.take();
        if (receive == null) {
            receive = new Ob1RecvRequest(this);
        }
        receive.payload.set(into);
        return receive;
    }

    @Hot(apart = true)
    private void deliver(RecvFragment message, Ob1RecvRequest receive) {
        receive.accept(message.proc, message.header0, message.header1, message.data, 0, message.length);
        fragments.release(message);
    }

    @Override
    @Hot(apart = true)
    public void onFragment(Endpoint from, long header0, long header1, Memory data, long offset, int length) {
        Ob1Proc proc = bml.to(from.peer());
        int type = Ob1Header.type(header0);
        if (type > Ob1Header.CANCEL) {
            onUnordered(proc, from, header0, header1, data, offset, length);
        } else if (Ob1Header.sequence(header0) == proc.expectedSequence) {
            match(proc, header0, header1, data, offset, length);
            if (proc.outOfOrder != null) {
                matchOutOfOrder(proc, proc.outOfOrder);
            }
        } else {
            if (proc.outOfOrder == null) {
                proc.outOfOrder = new HashMap<>();
            }
            proc.outOfOrder.put(
                    Ob1Header.sequence(header0), fragments.copy(proc, header0, header1, data, offset, length));
        }
    }

    @Inline
    private void match(Ob1Proc proc, long header0, long header1, Memory data, long offset, int length) {
        if ((++proc.expectedSequence & (Ob1FlowControl.REPORT_EVERY - 1)) == 0) {
            flowControl.reportWindow(proc);
        }
        if (Ob1Header.type(header0) == Ob1Header.CANCEL) {
            onCancel(proc, header1);
            return;
        }
        proc.messagesReceived++;
        proc.bytesReceived +=
                Ob1Header.type(header0) == Ob1Header.RNDV ? Ob1Header.word(data, offset, length, 0) : length;
        Ob1RecvRequest receive = posted.take(Ob1Header.context(header0), header1);
        if (receive != null) {
            receive.accept(proc, header0, header1, data, offset, length);
        } else {
            RecvFragment message = fragments.copy(proc, header0, header1, data, offset, length);
            unexpected.add(message);
            flowControl.stored(message);
        }
    }

    /** A RNDV that has been matched needs no answer: its send ends as usual. */
    @Cold
    private void onCancel(Ob1Proc proc, long sendId) {
        RecvFragment rndv = unexpected.findRendezvous(proc, sendId);
        if (rndv != null) {
            unexpected.remove(rndv);
            flowControl.released(rndv);
            fragments.release(rndv);
            sender.send(proc, sender.newControl().set(Ob1Header.of(Ob1Header.CANCEL_ACK, 0), sendId, 0, null));
        }
    }

    private void matchOutOfOrder(Ob1Proc proc, Map<Integer, RecvFragment> outOfOrder) {
        for (RecvFragment next = outOfOrder.remove(proc.expectedSequence);
                next != null;
                next = outOfOrder.remove(proc.expectedSequence)) {
            match(proc, next.header0, next.header1, next.data, 0, next.length);
            fragments.release(next);
        }
        if (outOfOrder.isEmpty()) {
            proc.outOfOrder = null;
        }
    }

    @Hot(apart = true)
    private void onUnordered(
            Ob1Proc proc, Endpoint from, long header0, long header1, Memory data, long offset, int length) {
        int type = Ob1Header.type(header0);
        long value = Ob1Header.value(header0);
        if (proc.failed) {
            return;
        }
        switch (type) {
            case Ob1Header.ACK, Ob1Header.PUT, Ob1Header.WRITE, Ob1Header.READ_FIN ->
                SendRange.start(sender, from, type, header1, data, offset, length);
            case Ob1Header.FRAG -> rendezvousIds.get(Ob1Header.low(header1)).onFrag(value, data, offset, length);
            case Ob1Header.FIN ->
                rendezvousIds.get(Ob1Header.low(header1)).onFin(value, Ob1Header.word(data, offset, length, 0));
            case Ob1Header.WRITE_FIN ->
                rendezvousIds.get(Ob1Header.low(header1)).onWriteFin(value);
            case Ob1Header.FRAG_LOST ->
                rendezvousIds.get(Ob1Header.low(header1)).onFragLost(value);
            case Ob1Header.CANCEL_ACK ->
                sender.rendezvousIds.get(Ob1Header.low(header1)).cancelled();
            case Ob1Header.THROTTLE -> Ob1FlowControl.onThrottle(proc, value, header1 != 0);
            case Ob1Header.WINDOW -> Ob1FlowControl.onWindow(proc, Ob1Header.low(header1));
            default -> throw Ob1Header.malformed("has the unknown type " + type + ", from " + proc.peer);
        }
    }
}
