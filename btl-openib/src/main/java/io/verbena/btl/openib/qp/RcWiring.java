package io.verbena.btl.openib.qp;

import io.verbena.btl.openib.connect.PathResolver;
import io.verbena.btl.openib.connect.PortPair;
import io.verbena.btl.openib.connect.Wiring;
import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.btl.openib.verbs.VerbsException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A reliable queue pair for each receive queue, which only this connection uses. */
public final class RcWiring implements Wiring {
    private final QueuePairFactory factory;
    private final CompletionQueues completionQueues;
    private final PathResolver resolver;
    private final PortPair portPair;
    private final CompletionQueue completions;
    private final int entries;
    private final List<QueuePair> queuePairs = new ArrayList<>();

    /**
     * What one queue pair needs.
     *
     * @param receiveDepth 0 if it has a shared queue
     */
    public record Shape(int sendDepth, int receiveDepth, Device.@Nullable SharedQueue shared) {}

    public RcWiring(
            QueuePairFactory factory,
            CompletionQueues completionQueues,
            PathResolver resolver,
            PortPair portPair,
            List<Shape> shapes) {
        this.factory = factory;
        this.completionQueues = completionQueues;
        this.resolver = resolver;
        this.portPair = portPair;
        int sum = 0;
        for (Shape shape : shapes) {
            sum += shape.sendDepth + shape.receiveDepth;
        }
        entries = sum;
        completions = completionQueues.reserve(entries);
        try {
            for (Shape shape : shapes) {
                queuePairs.add(factory.create(
                        factory.device::createQueuePair,
                        portPair.local(),
                        completions,
                        shape.shared,
                        shape.sendDepth,
                        shape.receiveDepth));
            }
        } catch (VerbsException e) {
            close();
            throw e;
        }
    }

    @Override
    public List<QueuePair> workQueues() {
        return queuePairs;
    }

    @Override
    public int maxInline() {
        return factory.maxInline();
    }

    @Override
    public List<Integer> numbers() {
        List<Integer> numbers = new ArrayList<>();
        for (QueuePair queuePair : queuePairs) {
            numbers.add(queuePair.number());
        }
        return numbers;
    }

    @Override
    public boolean join(List<Integer> theirs) {
        for (int index = 0; index < queuePairs.size(); index++) {
            queuePairs
                    .get(index)
                    .connect(
                            resolver.route(portPair),
                            theirs.get(index),
                            resolver.firstPacket(portPair),
                            resolver.reliability(portPair, index));
        }
        return true;
    }

    @Override
    public void close() {
        for (QueuePair queuePair : queuePairs) {
            queuePair.close();
            factory.countClosed();
        }
        completionQueues.release(completions, entries);
    }
}
