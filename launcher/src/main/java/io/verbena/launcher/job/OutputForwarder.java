package io.verbena.launcher.job;

import io.verbena.launcher.flag.FlagValues;
import io.verbena.launcher.flag.MpirunFlag;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.link.Threads;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.ProcFs;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the ranks' output and mpirun's own messages, on a thread of its own, so a slow reader delays nothing else. */
final class OutputForwarder {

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
    private final OutputSink out;
    private final OutputSink err;
    private final OutputSink.Source own = new OutputSink.Source(null, true);
    private final boolean xml;
    private final BlockingQueue<Task> tasks = new LinkedBlockingQueue<>();
    private final Map<Long, OutputSink.Source> sources = new HashMap<>();
    private final Map<Integer, Integer> owed = new HashMap<>();
    private final Thread writer;
    private boolean open = true;

    /** Credits for what was written, and a failure to write, go to {@code reports}. */
    OutputForwarder(FlagValues flags, Consumer<RmlMessage> reports) {
        this.flags = flags;
        this.reports = reports;
        files = OutputFiles.ifWanted(flags);
        xml = LineFormats.isXml(flags);
        String xmlFile = flags.value(MpirunFlag.XML_FILE);
        try {
            out = xmlFile != null
                    ? new OutputSink(new FileOutputStream(xmlFile), false)
                    : new OutputSink(new FileOutputStream(FileDescriptor.out), ProcFs.isTerminal(1));
        } catch (IOException e) {
            throw new VerbenaException(
                    "the file of --xml-file cannot be written: " + e.getMessage(), "Name another.", e);
        }
        err = xmlFile == null && ProcFs.areOneFile(1, 2)
                ? out
                : new OutputSink(new FileOutputStream(FileDescriptor.err), ProcFs.isTerminal(2));
        writer = Threads.start("output", this::work);
        say(xml ? "<mpirun>\n" : "", false);
    }

    void show(RmlMessage.Output output, int jobSize) {
        tasks.add(() -> {
            acknowledge(output);
            boolean error = output.error() && !flags.has(MpirunFlag.MERGE_STDERR);
            if (files != null) {
                files.write(output, error, jobSize);
            }
            if (files == null || files.isCopied()) {
                (error && !xml ? err : out).write(source(output, error, jobSize), output.bytes());
            }
        });
    }

    /** Shows whole lines of mpirun's own. */
    void say(String lines, boolean error) {
        byte[] bytes = lines.getBytes(StandardCharsets.UTF_8);
        tasks.add(() -> {
            out.flush();
            (error ? err : out).write(own, bytes);
        });
    }

    /** Shows what is left, unfinished lines too. Waits for a reader that has stalled only until {@code giveUp} holds. */
    void close(BooleanSupplier giveUp) throws InterruptedException {
        tasks.add(() -> {
            open = false;
            out.finish();
            err.finish();
            if (xml) {
                out.write(own, "</mpirun>\n".getBytes(StandardCharsets.UTF_8));
            }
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
                            err.write(own, bytes);
                            err.flush();
                        }))
                .join(10 * STALL.toMillis());
    }

    private void work() throws InterruptedException {
        long lastTick = System.nanoTime();
        while (open) {
            Task task = out.isHolding() || err.isHolding()
                    ? tasks.poll(OutputSink.TICK_MILLIS, TimeUnit.MILLISECONDS)
                    : tasks.take();
            if (task != null) {
                attempt(task);
            }
            if (System.nanoTime() - lastTick >= TimeUnit.MILLISECONDS.toNanos(OutputSink.TICK_MILLIS)) {
                attempt(out::tick);
                if (!err.equals(out)) {
                    attempt(err::tick);
                }
                lastTick = System.nanoTime();
            }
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

    private OutputSink.Source source(RmlMessage.Output output, boolean error, int jobSize) {
        long key = (long) output.job() << 33 | (long) output.rank() << 1 | (output.error() ? 1 : 0);
        return sources.computeIfAbsent(
                key,
                _ -> new OutputSink.Source(
                        LineFormats.of(flags, output.job(), output.rank(), error),
                        flags.has(MpirunFlag.OUTPUT_RAW) || (jobSize == 1 && !flags.has(MpirunFlag.MERGE_STDERR))));
    }

    private void acknowledge(RmlMessage.Output output) {
        int weight = owed.getOrDefault(output.daemon(), 0) + output.weight();
        if (weight >= CREDIT_STEP) {
            reports.accept(new RmlMessage.Credit(output.daemon(), weight));
        }
        owed.put(output.daemon(), weight >= CREDIT_STEP ? 0 : weight);
    }
}
