package io.verbena.launcher.job;

import io.verbena.launcher.flag.FlagValues;
import io.verbena.launcher.flag.MpirunFlag;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.link.Threads;
import io.verbena.platform.linux.ProcFs;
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
final class OutputForwarder {
    /** After this much quiet an unfinished line is taken for a prompt. */
    private static final long PROMPT_MILLIS = 200;

    /** Output is acknowledged in amounts of at least this. */
    private static final int CREDIT_STEP = 128 << 10;

    private static final Duration STALL = Duration.ofMillis(500);
    private static final int BROKEN_PIPE_STATUS = 128 + 13;

    private interface Task {
        void run() throws IOException;
    }

    private final FlagValues flags;
    private final @Nullable OutputFiles files;
    private final Consumer<RmlMessage> reports;
    private final OutputSink out = new OutputSink(new FileOutputStream(FileDescriptor.out), ProcFs.isTerminal(1));
    private final OutputSink err = new OutputSink(new FileOutputStream(FileDescriptor.err), ProcFs.isTerminal(2));
    private final BlockingQueue<Task> tasks = new LinkedBlockingQueue<>();
    private final Map<Long, RankStream> streams = new LinkedHashMap<>();
    private final Map<Integer, Integer> owed = new HashMap<>();
    private final Thread writer;
    private boolean open = true;

    /** Credits for what was written, and a failure to write, go to {@code reports}. */
    OutputForwarder(FlagValues flags, Consumer<RmlMessage> reports) {
        this.flags = flags;
        this.reports = reports;
        String directory = flags.value(MpirunFlag.OUTPUT_FILENAME);
        files = directory == null ? null : new OutputFiles(directory);
        writer = Threads.start("display", this::work);
    }

    void show(RmlMessage.Output output, int jobSize) {
        tasks.add(() -> {
            acknowledge(output);
            boolean error = output.error() && !flags.has(MpirunFlag.MERGE_STDERR);
            if (files != null) {
                files.write(output, error, jobSize);
            }
            if (files == null || files.isCopied()) {
                RankStream stream = stream(output, error);
                stream.accept(output.bytes());
                if (jobSize == 1 && !flags.has(MpirunFlag.MERGE_STDERR)) {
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
                            ? new RmlMessage.Failure(BROKEN_PIPE_STATUS, "")
                            : new RmlMessage.Failure(1, "the job's output cannot be written: " + e.getMessage()));
        }
    }

    private void showUnfinished(boolean onlyOnTerminals) throws IOException {
        for (RankStream stream : streams.values()) {
            if (!onlyOnTerminals || stream.goesToTerminal()) {
                stream.showUnfinished();
            }
        }
    }

    private RankStream stream(RmlMessage.Output output, boolean error) {
        long key = (long) output.job() << 33 | (long) output.rank() << 1 | (output.error() ? 1 : 0);
        return streams.computeIfAbsent(
                key,
                _ -> new RankStream(
                        error ? err : out,
                        (flags.has(MpirunFlag.TAG_OUTPUT) ? "[" + output.job() + "," + output.rank() + "]" : "")
                                + (flags.has(MpirunFlag.TAG_OUTPUT) || flags.has(MpirunFlag.TIMESTAMP_OUTPUT)
                                        ? error ? "<stderr>:" : "<stdout>:"
                                        : ""),
                        flags.has(MpirunFlag.TIMESTAMP_OUTPUT)));
    }

    private void acknowledge(RmlMessage.Output output) {
        int weight = owed.getOrDefault(output.daemon(), 0) + output.weight();
        if (weight >= CREDIT_STEP) {
            reports.accept(new RmlMessage.Credit(output.daemon(), weight));
        }
        owed.put(output.daemon(), weight >= CREDIT_STEP ? 0 : weight);
    }
}
