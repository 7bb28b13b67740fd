package io.verbena.launcher.job;

import io.verbena.launcher.link.JobPlan;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.link.Threads;
import io.verbena.platform.linux.ProcFs;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** Passes mpirun's standard input on, no faster than the ranks read it. */
final class StdinForwarder {
    private static final long BACKGROUND_RETRY_MILLIS = 200;

    private final BlockingQueue<Boolean> answers = new LinkedBlockingQueue<>();
    private final Thread thread;

    /** Starts reading. Each piece goes {@code down}, and is answered by one daemon or, for all ranks, by every one. */
    StdinForwarder(JobPlan plan, int daemons, Consumer<RmlMessage> down) {
        boolean all = plan.inputRank() == JobPlan.ALL;
        int addressee = all
                ? RmlMessage.EVERY_DAEMON
                : plan.ranks().get(plan.inputRank()).daemon();
        thread = Threads.start("standard input", () -> {
            // Unlike System.in, a channel can be interrupted. A thread left in a read delays the JVM's exit.
            FileChannel input = new FileInputStream(FileDescriptor.in).getChannel();
            byte[] buffer = new byte[64 * 1024];
            boolean wanted = true;
            while (wanted) {
                down.accept(new RmlMessage.Input(addressee, plan.number(), read(input, buffer)));
                wanted = false;
                for (int left = all ? daemons : 1; left > 0; left--) {
                    wanted |= answers.take();
                }
            }
        });
    }

    void taken(boolean wanted) {
        answers.add(wanted);
    }

    void stop() {
        thread.interrupt();
    }

    private static byte[] read(FileChannel input, byte[] buffer) throws InterruptedException {
        while (true) {
            try {
                int count = Math.max(0, input.read(ByteBuffer.wrap(buffer)));
                return Arrays.copyOf(buffer, count);
            } catch (ClosedByInterruptException e) {
                throw new InterruptedException();
            } catch (IOException e) {
                if (!ProcFs.isTerminal(0)) {
                    return new byte[0];
                }
                // A job in the background may not read the terminal, but it may yet come to the foreground.
                Thread.sleep(BACKGROUND_RETRY_MILLIS);
            }
        }
    }
}
