package io.verbena.launcher.embedded;

import io.verbena.launcher.link.Threads;
import io.verbena.launcher.program.Installation;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An mpirun that this JVM has started. It is a process of its own, since it takes over signals, and must stop the ranks when
 * this JVM is killed.
 *
 * <pre>
 * caller                                    mpirun --for-caller
 *   JobOrder, then the job's input  ---&gt;    standard input
 *                                   &lt;---    standard output
 *                                   &lt;---    standard error, then a mark and the JobVerdict
 * </pre>
 */
public final class MpirunProcess {
    private static final Duration FOR_STOPPING = Duration.ofSeconds(30);

    /** Linux's limit on one word of a command, less its closing NUL. */
    private static final int LONGEST_WORD = 128 * 1024 - 1;

    private final Process process;
    private final String mark;
    private volatile @Nullable JobVerdict verdict;

    private MpirunProcess(Process process, String mark) {
        this.process = process;
        this.mark = mark;
    }

    /**
     * Starts a job that ends when this JVM does. Both {@link #output} and {@link #copyErrors} must then be read.
     *
     * @param options mpirun's
     * @param program a {@code java} command
     * @param environment what to add to this process's variables
     * @param input what rank 0 reads
     * @throws IllegalArgumentException for a word that no command can hold
     */
    public static MpirunProcess start(
            List<String> options, List<String> program, Map<String, String> environment, InputStream input)
            throws IOException {
        ProcessBuilder builder = OwnMpirun.command();
        Charset charset = Charset.forName(System.getProperty("sun.jnu.encoding"), StandardCharsets.UTF_8);
        if (charset.equals(StandardCharsets.US_ASCII)) {
            // In the C locale, a JVM turns every other character of a command into "?".
            builder.environment().put("LC_ALL", "C.UTF-8");
            charset = StandardCharsets.UTF_8;
        }
        // They may hold a debugger's port, and each JVM would announce them. InheritedOptions has the rest.
        builder.environment().keySet().removeAll(Installation.JVM_VARIABLES);
        builder.environment().putAll(environment);
        List<String> words = new ArrayList<>(options);
        words.addAll(List.of("--program-words", Integer.toString(program.size()), "--"));
        words.addAll(program);
        check(words, charset);
        builder.command().add(JobOrder.FLAG);
        JobOrder order = new JobOrder(ProcessHandle.current().pid(), JobVerdict.newMark(), words);
        Process process = builder.start();
        Threads.start("verbena-input", () -> feed(process, order, input));
        return new MpirunProcess(process, order.mark());
    }

    /** Starts a job by a command that stands for mpirun, and may run it anywhere. Its failure is shown, and not returned. */
    public static MpirunProcess startBy(
            List<String> mpirun, List<String> options, List<String> program, Map<String, String> environment)
            throws IOException {
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(mpirun));
        builder.command().addAll(options);
        builder.command().addAll(program);
        builder.environment().putAll(environment);
        Process process = builder.start();
        process.getOutputStream().close();
        return new MpirunProcess(process, JobVerdict.newMark());
    }

    private static void check(List<String> words, Charset charset) {
        String previous = "";
        for (String word : words) {
            // The daemon puts a long path in a file.
            boolean path = previous.equals("-cp") || word.startsWith("--module-path=");
            String flaw = word.indexOf(0) >= 0
                    ? "holds a NUL character"
                    : !charset.newEncoder().canEncode(word)
                            ? "cannot be written in " + charset + ", the encoding of commands"
                            : !path && word.getBytes(charset).length > LONGEST_WORD
                                    ? "is longer than the " + LONGEST_WORD + " bytes that Linux allows"
                                    : null;
            if (flaw != null) {
                throw new IllegalArgumentException("The argument or option that starts with \""
                        + word.substring(0, Math.min(word.length(), 40)).replace("\0", "\\0") + "\" " + flaw
                        + ". Give the ranks such data in a file, or as their input.");
            }
            previous = word;
        }
    }

    private static void feed(Process process, JobOrder order, InputStream input) {
        try (DataOutputStream to = new DataOutputStream(process.getOutputStream())) {
            order.write(to);
            copy(input, to);
        } catch (IOException ended) {
            // A job need not read all of its input. To rank 0, input that cannot be read has ended.
        }
    }

    /** Unlike {@code transferTo}, holds nothing back in a buffer. */
    private static void copy(InputStream from, OutputStream to) throws IOException {
        byte[] buffer = new byte[8192];
        for (int count; (count = from.read(buffer)) >= 0; ) {
            JobVerdict.pass(buffer, count, to);
        }
    }

    /** The ranks' standard output. */
    public InputStream output() {
        return process.getInputStream();
    }

    /** Copies the ranks' standard output, and returns at its end. */
    public void copyOutput(OutputStream to) throws IOException {
        try (InputStream output = output()) {
            copy(output, to);
        }
    }

    /** Copies the ranks' standard error and mpirun's warnings, and returns at their end. */
    public void copyErrors(OutputStream to) throws IOException {
        try (InputStream errors = process.getErrorStream()) {
            verdict = JobVerdict.copyUpTo(mark, errors, to);
        }
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public void waitFor() throws InterruptedException {
        process.waitFor();
    }

    /** Returns whether it has ended in that time. */
    public boolean waitFor(Duration limit) throws InterruptedException {
        return process.waitFor(limit);
    }

    /** Call once it has ended. If it gave no verdict, or {@link #copyErrors} has not returned, there is only its status. */
    public JobVerdict verdict() {
        return Objects.requireNonNullElse(verdict, new JobVerdict(process.exitValue(), -1, "", true));
    }

    /** Ends the job, if it still runs, and waits for that even when this thread is interrupted. */
    public void stop() {
        // Process.destroy would close the streams, and lose the last output.
        process.toHandle().destroy();
        process.onExit()
                .completeOnTimeout(process, FOR_STOPPING.toSeconds(), TimeUnit.SECONDS)
                .join();
        if (process.isAlive()) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }
}
