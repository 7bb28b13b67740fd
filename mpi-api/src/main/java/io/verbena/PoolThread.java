package io.verbena;

import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** The one worker of a rank that is alone. Tasks and results are copied all the same, so that they behave as on many ranks. */
final class PoolThread implements PoolWorkers {
    private final BlockingQueue<PoolMessage> tasks = new LinkedBlockingQueue<>();
    private final BlockingQueue<PoolMessage> replies = new LinkedBlockingQueue<>();
    private final PoolRunner runner;
    private final Thread thread;

    PoolThread(@Nullable Serializer serializer) {
        runner = new PoolRunner(serializer);
        thread = Thread.ofPlatform().name("pool-worker").daemon().start(this::serve);
    }

    private void serve() {
        while (true) {
            try {
                PoolMessage task = tasks.take();
                if (task.tag() == PoolChannel.DISMISS) {
                    return;
                }
                int end = runner.run(task);
                replies.add(new PoolMessage(0, PoolChannel.REPLY, Arrays.copyOf(runner.reply(), end), end, null));
                runner.release();
            } catch (InterruptedException e) {
                // It was meant for a task that has ended.
            }
        }
    }

    @Override
    public int count() {
        return 1;
    }

    @Override
    public int rankOf(int worker) {
        return 0;
    }

    @Override
    public void send(int worker, byte[] bytes, int end) {
        tasks.add(new PoolMessage(-1, PoolChannel.TASK, Arrays.copyOf(bytes, end), end, null));
    }

    @Override
    public PoolMessage receive() throws InterruptedException {
        return replies.take();
    }

    @Override
    public int[] takeLost() {
        return new int[0];
    }

    @Override
    public void interrupt(int worker, long turn) {
        runner.interrupt(turn);
    }

    @Override
    public void dismiss() {
        tasks.add(new PoolMessage(-1, PoolChannel.DISMISS, new byte[0], 0, null));
        PoolDispatcher.join(thread);
    }
}
