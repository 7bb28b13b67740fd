package io.verbena;

import io.verbena.launcher.embedded.CallingProgram;
import io.verbena.launcher.embedded.JobVerdict;
import io.verbena.launcher.embedded.MpirunProcess;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The caller's side of a launch. Only this class names the launcher, which ranks neither load nor need on their path. */
final class LaunchedJob {
    /** As for SIGINT. */
    private static final int INTERRUPTED_STATUS = 130;

    /** Marks the JVMs that a launch has started. */
    private static final String LAUNCHED = "verbena.launched";

    private interface Copying {
        void copyTo(OutputStream sink) throws IOException;
    }

    private final LaunchPlan plan;
    private volatile @Nullable IOException unwritable;

    LaunchedJob(LaunchPlan plan) {
        this.plan = plan;
    }

    /** With {@code hasBody}, the job fails unless its ranks come to run that. */
    void run(List<String> arguments, boolean hasBody) {
        if (Boolean.getBoolean(LAUNCHED)) {
            throw new IllegalStateException(
                    "This process was started as a rank, but has lost the variables that lead to its"
                            + " job. Have the command that starts ranks keep their environment.");
        }
        Class<?> main = plan.main != null ? plan.main : CallingProgram.mainClass(Ranks.class);
        MpirunProcess mpirun = start(main, arguments);
        await(mpirun);
        JobVerdict verdict = mpirun.verdict();
        if (verdict.status() != 0 || !verdict.text().isEmpty()) {
            throw new JobFailedException(
                    "The job failed with status " + verdict.status()
                            + (verdict.text().isEmpty() ? ". Its standard error may say why." : ": " + verdict.text()),
                    verdict.status(),
                    verdict.rank());
        }
        if (hasBody && !verdict.joined()) {
            throw new JobFailedException(
                    "No rank ran the body, since " + main.getName() + ".main did not come to the launch in them."
                            + " Give the ranks the arguments that lead there.",
                    1,
                    -1);
        }
    }

    private MpirunProcess start(Class<?> main, List<String> arguments) {
        List<String> options = new ArrayList<>(plan.mpirunOptions);
        plan.mca.forEach((name, value) -> options.addAll(List.of("--mca", name, value)));
        options.addAll(List.of("-np", Integer.toString(plan.count)));
        List<String> jvmOptions = new ArrayList<>(plan.jvmOptions);
        jvmOptions.add("-D" + LAUNCHED + "=true");
        try {
            return MpirunProcess.start(
                    options,
                    CallingProgram.command(main, jvmOptions, arguments),
                    Map.of(),
                    Objects.requireNonNullElse(plan.input, InputStream.nullInputStream()));
        } catch (IOException e) {
            throw new UncheckedIOException("The launcher cannot be started: " + e.getMessage(), e);
        }
    }

    private void await(MpirunProcess mpirun) {
        List<Thread> copiers = List.of(
                copy(mpirun, mpirun::copyOutput, plan.out != null ? plan.out : System.out),
                copy(mpirun, mpirun::copyErrors, plan.err != null ? plan.err : System.err));
        try {
            for (Thread copier : copiers) {
                copier.join();
            }
            mpirun.waitFor();
        } catch (InterruptedException e) {
            mpirun.stop();
            Thread.currentThread().interrupt();
            throw new JobFailedException(
                    "The job was stopped, since the thread that launched it was interrupted.", INTERRUPTED_STATUS, -1);
        }
        IOException failure = unwritable;
        if (failure != null) {
            throw new UncheckedIOException("The job was stopped, since its output cannot be written.", failure);
        }
    }

    private Thread copy(MpirunProcess mpirun, Copying copying, OutputStream sink) {
        return Thread.ofPlatform().daemon().name("verbena-output").start(() -> {
            try {
                copying.copyTo(sink);
            } catch (IOException | RuntimeException e) {
                unwritable = e instanceof IOException io ? io : new IOException(e);
                mpirun.stop();
            }
        });
    }
}
