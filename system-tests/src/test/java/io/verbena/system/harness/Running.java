package io.verbena.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A command that has been started. */
public final class Running implements AutoCloseable {
    private final List<String> words;
    private final Duration limit;
    private final Process process;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final List<Thread> readers;

    Running(ProcessBuilder builder, String input, Duration limit) {
        this.words = List.copyOf(builder.command());
        this.limit = limit;
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        copy(new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)), process.getOutputStream());
        readers = List.of(copy(process.getInputStream(), out), copy(process.getErrorStream(), err));
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    /** Its standard output so far. */
    public String out() {
        return out.toString(StandardCharsets.UTF_8);
    }

    /** Its standard error so far. */
    public String err() {
        return err.toString(StandardCharsets.UTF_8);
    }

    /** Waits until standard output has this many lines that hold the text, and returns them. */
    public List<String> awaitLines(int count, String text) {
        Supplier<List<String>> found =
                () -> out().lines().filter(line -> line.contains(text)).toList();
        until(
                count + " lines with " + text,
                () -> found.get().size() >= count || !readers.getFirst().isAlive());
        assertThat(found.get()).as("%s", this).hasSizeGreaterThanOrEqualTo(count);
        return found.get();
    }

    /** Waits for a condition, and fails if the command's time limit passes first. */
    public void until(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("Waited " + limit.toSeconds() + " s for " + what + "\n" + this);
            }
            LockSupport.parkNanos(5_000_000);
        }
    }

    /** Sends it a signal, named without SIG. */
    public void signal(String name) {
        Command.of("sh", "-c", "kill -s " + name + " " + process.pid()).run().assertHealthy();
    }

    public Result await() {
        until("its end", () -> !process.isAlive() && readers.stream().noneMatch(Thread::isAlive));
        return new Result(process.exitValue(), out(), err());
    }

    @Override
    public void close() {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.toHandle().destroy();
        try {
            if (!process.waitFor(Duration.ofSeconds(10))) {
                process.destroyForcibly();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    @Override
    public String toString() {
        return String.join(" ", words) + "\nstdout:\n" + out() + "\nstderr:\n" + err();
    }

    private static Thread copy(InputStream from, OutputStream to) {
        return Thread.ofPlatform().daemon().start(() -> {
            try (from;
                    to) {
                from.transferTo(to);
            } catch (IOException closed) {
                // A command need not read all of its input.
            }
        });
    }
}
