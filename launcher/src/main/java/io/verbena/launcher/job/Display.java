package io.verbena.launcher.job;

import io.verbena.launcher.cli.Request;
import io.verbena.launcher.link.Message;
import io.verbena.launcher.link.Threads;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the ranks' output and mpirun's own messages, on a thread of its own, so a slow reader delays nothing else. */
final class Display {
    /** After this much quiet an unfinished line is taken for a prompt. */
    private static final long PROMPT_MILLIS = 200;

    /** Output is acknowledged in amounts of at least this. */
    private static final int CREDIT_STEP = 128 << 10;

    private static final Duration STALL = Duration.ofMillis(500);
    private static final int BROKEN_PIPE_STATUS = 128 + 13;

    private interface Task {
        void run() throws IOException;
    }

    private final Request.Display options;
    private final @Nullable OutputFiles files;
    private final Consumer<Message> reports;
    private final LineSink out = new LineSink(new FileOutputStream(FileDescriptor.out), LineSink.isTerminal(1));
    private final LineSink err = new LineSink(new FileOutputStream(FileDescriptor.err), LineSink.isTerminal(2));
    private final BlockingQueue<Task> tasks = new LinkedBlockingQueue<>();
    private final Map<Long, RankStream> streams = new LinkedHashMap<>();
    private final Map<Integer, Integer> owed = new HashMap<>();
    private final Thread writer;
    private boolean open = true;

    /** Credits for what was written, and a failure to write, go to {@code reports}. */
    Display(Request.Display options, Consumer<Message> reports) {
        this.options = options;
        this.reports = reports;
        files = options.files() == null ? null : new OutputFiles(options.files());
        writer = Threads.start("display", this::work);
    }

    void show(Message.Output output, int jobSize) {
        tasks.add(() -> {
            acknowledge(output);
            boolean error = output.error() && !options.merge();
            if (files != null) {
                files.write(output, error, jobSize);
            }
            if (files == null || files.isCopied()) {
                RankStream stream = stream(output, error);
                stream.accept(output.bytes());
                if (jobSize == 1 && !options.merge()) {
                    stream.showUnfinished();
                }
            }
        });
    }

    /** Shows whole lines of mpirun's own. */
    void say(String lines, boolean error) {
        byte[] bytes = lines.getBytes(StandardCharsets.UTF_8);
        tasks.add(() -> {
            out.flush();
            (error ? err : out).write(this, "", bytes, bytes.length);
        });
    }

    /** Shows what is left, unfinished lines too. Waits for a reader that has stalled only until {@code giveUp} holds. */
    void close(BooleanSupplier giveUp) throws InterruptedException {
        tasks.add(() -> {
            open = false;
            showUnfinished(false);
        });
        boolean written;
        do {
            written = writer.join(STALL);
        } while (!written && !giveUp.getAsBoolean());
    }

    /** After {@link #close}, shows why the job ended. */
    void sayLast(String lines) throws InterruptedException {
        byte[] bytes = lines.getBytes(StandardCharsets.UTF_8);
        Threads.start(
                        "last words",
                        () -> attempt(() -> {
                            err.write(this, "", bytes, bytes.length);
                            err.flush();
                        }))
                .join(10 * STALL.toMillis());
    }

    private void work() throws InterruptedException {
        while (open) {
            Task task = tasks.poll(PROMPT_MILLIS, TimeUnit.MILLISECONDS);
            attempt(task != null ? task : () -> showUnfinished(true));
            if (tasks.isEmpty() || !open) {
                attempt(out::flush);
                attempt(err::flush);
            }
        }
    }

    private void attempt(Task task) {
        try {
            task.run();
        } catch (IOException e) {
            // As for any command before "| head", a reader that has had enough needs no message.
            reports.accept(
                    "Broken pipe".equals(e.getMessage())
                            ? new Message.Failure(BROKEN_PIPE_STATUS, "")
                            : new Message.Failure(1, "the job's output cannot be written: " + e.getMessage()));
        }
    }

    private void showUnfinished(boolean onlyOnTerminals) throws IOException {
        for (RankStream stream : streams.values()) {
            if (!onlyOnTerminals || stream.goesToTerminal()) {
                stream.showUnfinished();
            }
        }
    }

    private RankStream stream(Message.Output output, boolean error) {
        long key = (long) output.job() << 33 | (long) output.rank() << 1 | (output.error() ? 1 : 0);
        return streams.computeIfAbsent(
                key,
                _ -> new RankStream(
                        error ? err : out,
                        (options.tag() ? "[" + output.job() + "," + output.rank() + "]" : "")
                                + (options.tag() || options.timestamp() ? error ? "<stderr>:" : "<stdout>:" : ""),
                        options.timestamp()));
    }

    private void acknowledge(Message.Output output) {
        int weight = owed.getOrDefault(output.daemon(), 0) + output.weight();
        if (weight >= CREDIT_STEP) {
            reports.accept(new Message.Credit(output.daemon(), weight));
        }
        owed.put(output.daemon(), weight >= CREDIT_STEP ? 0 : weight);
    }
}
