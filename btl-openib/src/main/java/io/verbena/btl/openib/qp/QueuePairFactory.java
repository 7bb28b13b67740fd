package io.verbena.btl.openib.qp;

import io.verbena.btl.openib.config.DataParams;
import io.verbena.btl.openib.select.LocalPort;
import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.DeviceInfo;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.mca.VerbenaException;
import io.verbena.spi.job.ProcessContext;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes a device's queue pairs with as much inline room as it allows, and counts them against its limit. */
public final class QueuePairFactory {
    private static final int LEAST_INLINE = 16;

    final Device device;
    private final ProcessContext context;
    private int maxInline;
    private int count;

    public QueuePairFactory(ProcessContext context, LocalPort port) {
        this.context = context;
        device = port.device();
        maxInline = port.defaults().maxInline();
    }

    /** The queue pairs that this rank has made for connections, and still has. */
    public int count() {
        return count;
    }

    /** What the latest queue pair was made with. */
    int maxInline() {
        return maxInline;
    }

    /** A device tells its inline limit only by refusing more. */
    <T extends QueuePair> T create(
            Function<QueuePair.InitAttributes, T> verb,
            LocalPort port,
            CompletionQueue completions,
            Device.@Nullable SharedQueue shared,
            int sendDepth,
            int receiveDepth) {
        for (int inline = maxInline; ; inline = inline <= LEAST_INLINE ? 0 : inline / 2) {
            try {
                T made = verb.apply(new QueuePair.InitAttributes(
                        port.info().number(), port.pkeyIndex(), completions, shared, sendDepth, receiveDepth, inline));
                maxInline = inline;
                count++;
                return made;
            } catch (VerbsException e) {
                if (inline == 0) {
                    throw explain(e);
                }
            }
        }
    }

    void countMade() {
        count++;
    }

    void countClosed() {
        count--;
    }

    /** The device says only that it has no memory. Other ranks are taken to have about as many queue pairs as this one. */
    VerbenaException explain(VerbsException refusal) {
        DeviceInfo info = device.info();
        int ranks = context.hosts().ranksOnThisMachine();
        if (2L * (count + 1) * ranks < info.maxQueuePairs()) {
            return refusal;
        }
        return new VerbenaException(
                "The device " + info.name() + " has run out of queue pairs: it has " + info.maxQueuePairs()
                        + " (max_qp) for the host's " + ranks + " ranks, of which " + context.self() + " holds " + count
                        + " (" + refusal.what() + ").",
                "Each peer takes one for each entry of " + DataParams.RECEIVE_QUEUES
                        + ". Write fewer entries, or X (XRC) entries, which take two for each host.");
    }
}
