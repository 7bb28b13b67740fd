package io.verbena.btl.tcp;

import io.netty.channel.IoEvent;
import io.netty.channel.IoHandler;
import io.netty.channel.IoHandlerContext;
import io.netty.channel.IoRegistration;
import io.netty.channel.nio.NioIoHandle;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.nio.NioIoOps;
import io.netty.util.concurrent.ThreadAwareExecutor;
import io.netty.util.internal.logging.InternalLoggerFactory;
import io.netty.util.internal.logging.JdkLoggerFactory;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.PriorityQueue;

/**
 * Netty's I/O handler, with timers, for listening, dialling and handshakes. It has no thread: whoever holds the
 * progress token is its executor.
 */
final class SetUpLoop implements ThreadAwareExecutor, IoHandlerContext {
    static {
        // Left to itself netty asks slf4j, which complains on stderr if the application has no provider.
        InternalLoggerFactory.setDefaultFactory(JdkLoggerFactory.INSTANCE);
    }

    private record Timer(long due, Runnable action) implements Comparable<Timer> {
        @Override
        public int compareTo(Timer other) {
            return Long.signum(due - other.due);
        }
    }

    private final IoHandler handler = NioIoHandler.newFactory().newHandler(this);
    private final ArrayDeque<Runnable> ready = new ArrayDeque<>();
    private final PriorityQueue<Timer> timers = new PriorityQueue<>();

    SetUpLoop() {
        handler.initialize();
    }

    /** Has {@code action} run whenever a non-blocking channel is ready for what the watch is told to await. */
    Watch watch(SelectableChannel channel, Runnable action) throws IOException {
        try {
            return new Watch(channel, action);
        } catch (Exception e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    void after(Duration delay, Runnable action) {
        timers.add(new Timer(System.nanoTime() + delay.toNanos(), action));
    }

    /** Does what is ready, then what is due, so that our own pause is not taken for a peer's silence. */
    int run() {
        long now = System.nanoTime();
        handler.run(this);
        while (!timers.isEmpty() && timers.element().due - now <= 0) {
            ready.add(timers.remove().action);
        }
        int work = 0;
        for (; !ready.isEmpty(); work++) {
            ready.remove().run();
        }
        return work;
    }

    /** Closes every channel that is still watched. */
    void close() {
        handler.prepareToDestroy();
        handler.destroy();
    }

    @Override
    public boolean isExecutorThread(Thread thread) {
        return true;
    }

    @Override
    public void execute(Runnable task) {
        ready.add(task);
    }

    @Override
    public boolean canBlock() {
        return false;
    }

    @Override
    public long delayNanos(long currentTimeNanos) {
        return 0;
    }

    @Override
    public long deadlineNanos() {
        return -1;
    }

    /** One watched channel. */
    final class Watch implements NioIoHandle, Runnable {
        private final SelectableChannel channel;
        private final Runnable action;
        private final IoRegistration registration;
        private boolean ended;

        private Watch(SelectableChannel channel, Runnable action) throws Exception {
            this.channel = channel;
            this.action = action;
            registration = handler.register(this);
        }

        void awaitCallers() {
            registration.submit(NioIoOps.ACCEPT);
        }

        void awaitConnection() {
            registration.submit(NioIoOps.CONNECT);
        }

        void awaitBytes() {
            registration.submit(NioIoOps.READ);
        }

        /** Stops watching, and leaves the channel open for a new owner. */
        void handOver() {
            ended = true;
            registration.cancel();
        }

        @Override
        public void close() {
            if (!ended) {
                handOver();
                Network.discard(channel);
            }
        }

        @Override
        public SelectableChannel selectableChannel() {
            return channel;
        }

        /** The action runs later, outside netty, which would log and swallow what it throws. */
        @Override
        public void handle(IoRegistration unused, IoEvent event) {
            execute(this);
        }

        @Override
        public void run() {
            if (!ended) {
                action.run();
            }
        }
    }
}
