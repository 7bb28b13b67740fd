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
final class Inbox implements FragmentHandler {
    final Outbox outbox;
    final PostedReceives posted = new PostedReceives();
    final UnexpectedMessages unexpected = new UnexpectedMessages();
    final Ledger<Intake> intakes = new Ledger<>();
    final Pool<ReceiveOperation> idleReceives = new Pool<>();
    final Throttle throttle;
    final int pipelineDepth;

    private final Routes routes;
    private final MessagePool messages;

    Inbox(ProcessContext context, Routes routes, Outbox outbox) {
        this.routes = routes;
        this.outbox = outbox;
        throttle = new Throttle(context, outbox);
        messages = new MessagePool(context.settings().get(Ob1Component.POOL_LIMIT));
        pipelineDepth = context.settings().get(Ob1Component.PIPELINE_DEPTH);
    }

    @Inline
    Operation receive(int context, int source, int tag, Payload into) {
        Message message = claim(context, source, tag);
        if (message != null) {
            return receive(message, into);
        }
        ReceiveOperation receive = newReceive(into);
        posted.add(context, source, tag, receive);
        return receive;
    }

    @Nullable
    @Inline
    Message claim(int context, int source, int tag) {
        Message message = unexpected.find(context, source, tag);
        if (message != null) {
            unexpected.remove(message);
            throttle.released(message);
        }
        return message;
    }

    Operation receive(Message message, Payload into) {
        ReceiveOperation receive = newReceive(into);
        deliver(message, receive);
        return receive;
    }

    @Inline
    private ReceiveOperation newReceive(Payload into) {
        ReceiveOperation receive = idleReceives.take();
        if (receive == null) {
            receive = new ReceiveOperation(this);
        }
        receive.payload.set(into);
        return receive;
    }

    @Hot(apart = true)
    private void deliver(Message message, ReceiveOperation receive) {
        receive.accept(message.route, message.header0, message.header1, message.data, 0, message.length);
        messages.release(message);
    }

    @Override
    @Hot(apart = true)
    public void onFragment(Endpoint from, long header0, long header1, Memory data, long offset, int length) {
        Route route = routes.to(from.peer());
        int type = Header.type(header0);
        if (type > Header.CANCEL) {
            onUnordered(route, from, header0, header1, data, offset, length);
        } else if (Header.sequence(header0) == route.nextSequenceIn) {
            match(route, header0, header1, data, offset, length);
            if (route.early != null) {
                matchEarly(route, route.early);
            }
        } else {
            if (route.early == null) {
                route.early = new HashMap<>();
            }
            route.early.put(Header.sequence(header0), messages.copy(route, header0, header1, data, offset, length));
        }
    }

    @Inline
    private void match(Route route, long header0, long header1, Memory data, long offset, int length) {
        route.nextSequenceIn++;
        if (Header.type(header0) == Header.CANCEL) {
            withdraw(route, header1);
            return;
        }
        route.messagesReceived++;
        route.bytesReceived += Header.type(header0) == Header.OFFER ? Header.word(data, offset, length, 0) : length;
        ReceiveOperation receive = posted.take(Header.context(header0), header1);
        if (receive != null) {
            receive.accept(route, header0, header1, data, offset, length);
        } else {
            Message message = messages.copy(route, header0, header1, data, offset, length);
            unexpected.add(message);
            throttle.stored(message);
        }
    }

    /** An offer that has been matched needs no answer: its send ends as usual. */
    @Cold
    private void withdraw(Route route, long sendId) {
        Message offer = unexpected.offer(route, sendId);
        if (offer != null) {
            unexpected.remove(offer);
            throttle.released(offer);
            messages.release(offer);
            outbox.send(route, outbox.newControl().set(Header.of(Header.CANCELLED, 0), sendId, 0, null));
        }
    }

    private void matchEarly(Route route, Map<Integer, Message> early) {
        for (Message next = early.remove(route.nextSequenceIn);
                next != null;
                next = early.remove(route.nextSequenceIn)) {
            match(route, next.header0, next.header1, next.data, 0, next.length);
            messages.release(next);
        }
        if (early.isEmpty()) {
            route.early = null;
        }
    }

    @Hot(apart = true)
    private void onUnordered(
            Route route, Endpoint from, long header0, long header1, Memory data, long offset, int length) {
        int type = Header.type(header0);
        long value = Header.value(header0);
        switch (type) {
            case Header.COPY, Header.PUT, Header.WRITE, Header.TAKEN ->
                Range.serve(outbox, from, type, header1, data, offset, length);
            case Header.DATA -> intakes.get(Header.low(header1)).onData(value, data, offset, length);
            case Header.PUT_DONE ->
                intakes.get(Header.low(header1)).onPutDone(value, Header.word(data, offset, length, 0));
            case Header.WRITTEN -> intakes.get(Header.low(header1)).onWritten(value);
            case Header.LOST -> intakes.get(Header.low(header1)).onLost(value);
            case Header.CANCELLED -> outbox.offered.get(Header.low(header1)).withdrawn();
            case Header.HOLD -> Throttle.obey(route, value, header1 != 0);
            default -> throw Header.malformed("has the unknown type " + type + ", from " + route.peer);
        }
    }
}
