package io.verbena.bench.network;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A job of one rank on each of some hosts, all of which read the lines that it is sent. */
final class MpirunJob implements AutoCloseable {
    private static final Pattern MAPPED_HOST = Pattern.compile(" Data for node: (\\S+)\t.*");
    private static final Pattern REST_OF_MAP =
            Pattern.compile("\\s*(Data for JOB .*|=+( +JOB MAP +=+)?|Process OMPI jobid.*|)");
    private static final int MOST_MESSAGES = 200;
    private static final int ENDING_SECONDS = 20;

    private final Process process;
    private final Thread ender;
    private final Writer input;

    /** Ends with an empty one. */
    private final BlockingQueue<Optional<String>> lines = new LinkedBlockingQueue<>();

    private final List<String> hosts = new ArrayList<>();
    private final List<String> messages = new ArrayList<>();
    private boolean ended;

    /** @param hosts as for mpirun's {@code --host}; none for all that its options or the scheduler give */
    MpirunJob(List<String> options, List<String> hosts, List<String> jvmOptions, Class<?> main, String argument)
            throws IOException {
        Path root = Path.of(System.getProperty("verbena.root", "")).toAbsolutePath();
        List<String> command =
                new ArrayList<>(List.of(root.resolve("bin/mpirun").toString()));
        command.addAll(options);
        if (!hosts.isEmpty()) {
            command.addAll(List.of("--host", String.join(",", hosts)));
        }
        command.addAll(List.of("--pernode", "--display-map", "--stdin", "all", "--preload-classes", "java"));
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", root.resolve("bench/target/bench.jar").toString(), main.getName(), argument));
        process = new ProcessBuilder(command).redirectErrorStream(true).start();
        ender = new Thread(process::destroy);
        Runtime.getRuntime().addShutdownHook(ender);
        input = process.outputWriter();
        Thread.ofPlatform().daemon().start(this::read);
    }

    private void read() {
        try (BufferedReader output = process.inputReader()) {
            for (String line; (line = output.readLine()) != null; ) {
                lines.add(Optional.of(line));
            }
        } catch (IOException e) {
            lines.add(Optional.of("mpirun's output cannot be read: " + e.getMessage()));
        }
        lines.add(Optional.empty());
    }

    /** The next line of a rank; null once the job has ended, or at a time of {@link System#nanoTime}. */
    @Nullable
    RankLine next(long deadline) throws InterruptedException {
        while (!ended) {
            Optional<String> line = lines.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (line == null) {
                return null;
            }
            ended = line.isEmpty();
            RankLine parsed = RankLine.parse(line.orElse(""));
            if (parsed != null) {
                return parsed;
            }
            note(line.orElse(""));
        }
        return null;
    }

    private void note(String line) {
        Matcher host = MAPPED_HOST.matcher(line);
        if (host.matches()) {
            hosts.add(host.group(1));
        } else if (!REST_OF_MAP.matcher(line).matches() && messages.size() < MOST_MESSAGES) {
            messages.add(line);
        }
    }

    boolean hasEnded() {
        return ended;
    }

    /** By rank, as mpirun names them. Complete once any rank has spoken. */
    List<String> hosts() {
        return hosts;
    }

    /** What mpirun and the transports have said since the last call. */
    List<String> takeMessages() {
        List<String> taken = List.copyOf(messages);
        messages.clear();
        return taken;
    }

    void send(String line) {
        try {
            input.write(line + "\n");
            input.flush();
        } catch (IOException jobHasEnded) {
            // Its output says why.
        }
    }

    /** Ends the ranks' input, and returns whether the job then ends well. */
    boolean finish(Duration patience) throws InterruptedException {
        try {
            input.close();
        } catch (IOException jobHasEnded) {
            // Its status tells.
        }
        long deadline = System.nanoTime() + patience.toNanos();
        while (next(deadline) != null) {
            // Only its messages matter now.
        }
        return ended && process.waitFor(ENDING_SECONDS, TimeUnit.SECONDS) && process.exitValue() == 0;
    }

    @Override
    public void close() {
        // Unlike the process's own method, this leaves mpirun's output open while it ends the ranks.
        process.toHandle().destroy();
        process.onExit()
                .completeOnTimeout(process, ENDING_SECONDS, TimeUnit.SECONDS)
                .join()
                .destroyForcibly();
        Runtime.getRuntime().removeShutdownHook(ender);
    }
}
