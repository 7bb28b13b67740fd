package io.verbena.runtime.p2p;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.instance.Instance;
import io.verbena.runtime.progress.WaitResult;
import io.verbena.spi.memory.Layout;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * Standard sends for an API whose programs count on buffering: up to a limit, a send does not wait for its receive, and
 * its buffer is free on return. Call with the progress token held.
 *
 * <p>A copy would slow down the programs that need none. So a blocking send first goes in place, and only if nothing
 * matches it soon is it taken back and copied, as the next few are at once.
 */
@Hot(onFirstUse = true)
public final class EagerSends {
    private static final long PATIENCE_NANOS = 1_000_000;
    private static final int SHORTEST_RUN = 16;
    private static final int LONGEST_RUN = 4096;

    /** With this many bytes on their way, sends wait, so that a fast sender cannot fill the memory. */
    private static final long MOST_BYTES = 64 << 20;

    private final Requests requests;
    private final long limit;
    private final boolean cancellable;

    private long bytesOnTheirWay;

    /** How many more blocking sends are copied without a try in place, and how many after the next try that fails. */
    private int copiesLeft;

    private int run = SHORTEST_RUN;

    public EagerSends(Instance instance, Requests requests) {
        this.requests = requests;
        limit = instance.context().settings().get(PointToPointDeclarations.EAGER_LIMIT);
        cancellable = instance.pml().cancelsSends();
        copiesLeft = cancellable ? 0 : 1;
    }

    /** A blocking send. */
    @Inline
    public void send(PointToPoint messages, @Nullable Object buffer, long count, Layout layout, int to, int tag) {
        Operation send = copiesLeft > 0
                ? start(messages, buffer, count, layout, to, tag)
                : messages.startSend(buffer, count, layout, to, tag, true);
        if (send != null && !finish(send, count * layout.size())) {
            send = start(messages, buffer, count, layout, to, tag);
            if (send != null) {
                requests.finish(send);
            }
        }
    }

    /** Starts a send, and returns null if the application need not wait for it. */
    @Hot(apart = true)
    public @Nullable Operation start(
            PointToPoint messages, @Nullable Object buffer, long count, Layout layout, int to, int tag) {
        long bytes = count * layout.size();
        if (bytes > limit) {
            return messages.startSend(buffer, count, layout, to, tag, false);
        }
        if (copiesLeft > 0 && cancellable) {
            copiesLeft--;
        }
        return messages.trySendNow(buffer, count, layout, to, tag)
                ? null
                : detach(messages.startCopiedSend(buffer, count, layout, to, tag), bytes);
    }

    /** Lets a send whose data is the library's own end by itself, if it is short. Otherwise returns it. */
    @Cold
    public @Nullable Operation detach(@Nullable Operation send, long bytes) {
        if (send == null || send.isDone() || bytes > limit || bytesOnTheirWay > MOST_BYTES) {
            return send;
        }
        Charge charge = new Charge(bytes + BufferedSends.OVERHEAD);
        bytesOnTheirWay += charge.bytes;
        send.whenDone(charge);
        send.release();
        return null;
    }

    /** Returns false if it has taken the send back. */
    @Hot(apart = true)
    private boolean finish(Operation send, long bytes) {
        if (bytes <= limit && copiesLeft == 0 && bytesOnTheirWay <= MOST_BYTES) {
            if (requests.engine.await(send, null, false, PATIENCE_NANOS) == WaitResult.DONE) {
                run = SHORTEST_RUN;
            } else {
                send.cancel();
            }
        }
        requests.await(send);
        boolean sent = send.outcome() != Outcome.CANCELLED;
        requests.conclude(send);
        if (!sent) {
            copiesLeft = run;
            run = Math.min(2 * run, LONGEST_RUN);
        }
        return sent;
    }

    private final class Charge implements Operation.Listener {
        private final long bytes;

        Charge(long bytes) {
            this.bytes = bytes;
        }

        @Override
        public void onDone(Operation send) {
            bytesOnTheirWay -= bytes;
            Requests.deliver(send);
        }
    }
}
