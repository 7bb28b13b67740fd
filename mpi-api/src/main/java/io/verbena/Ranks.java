package io.verbena;

import io.verbena.api.ProcessRuntime;
import io.verbena.runtime.MpiRuntime;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;

/**
 * Starts a Java program as the ranks of a job, with no mpirun and no installation.
 *
 * {@snippet :
 * public static void main(String[] args) {
 *     Ranks.launch(4, args, world -> System.out.println("rank " + world.rank() + " of " + world.size()));
 * }
 * }
 *
 * <p>Each rank is a new JVM that runs the same {@code main} method from its start, on the caller's class path. There the
 * call joins the job and runs the body. So the code before and after the call runs in the caller and in every rank; {@link
 * #isRank} tells them apart. Under mpirun or srun the process is a rank already, and the launcher's count and settings hold.
 *
 * <p>The ranks end when the caller does, even if it is killed. They get its system properties, assertion switches, heap and
 * stack limits, collector and module options, but none of its agents.
 *
 * <p>An object of this class holds the settings of a launch. Each method that sets one changes the object and returns it.
 */
public final class Ranks {
    /** What every rank does. */
    @FunctionalInterface
    public interface Body {
        /** Runs in a rank, which has joined the job and leaves it afterwards. An exception ends the job. */
        void run(World world) throws Exception;
    }

    private final LaunchPlan plan;

    private Ranks(int count) {
        plan = new LaunchPlan(count);
    }

    /**
     * Runs the calling program as a job, and returns when that has ended. In a rank, runs the body.
     *
     * @param count how many ranks to start, which may be more than there are cores
     * @param arguments those of each rank's {@code main} method
     * @throws JobFailedException if a rank fails, or the job cannot start. An interrupt stops the job, and is reported in the
     *     same way, with the thread's flag still set.
     * @throws IllegalStateException if no {@code main} method of the program has led to this call
     */
    public static void launch(int count, String[] arguments, Body body) {
        of(count).launch(arguments, body);
    }

    /** Begins the settings of a launch of this many ranks. */
    public static Ranks of(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("A job needs at least 1 rank, not " + count + ".");
        }
        return new Ranks(count);
    }

    /** Tells whether this process is a rank, which this class, mpirun or a scheduler has started. */
    public static boolean isRank() {
        return MpiRuntime.hasLauncher();
    }

    /** Names the class whose {@code main} method the ranks run, in place of the one that has led to the launch. */
    public Ranks mainClass(Class<?> main) {
        plan.main = Objects.requireNonNull(main, "main");
        return this;
    }

    /** Sets an MCA parameter, such as {@code btl} to {@code self,tcp}. */
    public Ranks mca(String parameter, String value) {
        plan.mca.put(Objects.requireNonNull(parameter, "parameter"), Objects.requireNonNull(value, "value"));
        return this;
    }

    /** Adds options of mpirun, with each value as a string of its own: {@code "--timeout", "60"}. */
    public Ranks mpirunOptions(String... words) {
        plan.mpirunOptions.addAll(List.of(words));
        return this;
    }

    /** Adds options for the ranks' JVMs. They beat those that the ranks get from the caller. */
    public Ranks jvmOptions(String... words) {
        plan.jvmOptions.addAll(List.of(words));
        return this;
    }

    /** Gives rank 0 its standard input, which is otherwise empty. The stream is read ahead, and is not closed. */
    public Ranks input(InputStream in) {
        plan.input = Objects.requireNonNull(in, "in");
        return this;
    }

    /**
     * Sends the ranks' standard output and standard error to these, in place of {@code System.out} and {@code System.err}. They
     * may be one stream, and are not closed.
     */
    public Ranks output(OutputStream out, OutputStream err) {
        plan.out = Objects.requireNonNull(out, "out");
        plan.err = Objects.requireNonNull(err, "err");
        return this;
    }

    /** Like {@link #launch(int, String[], Body)}, with these settings. */
    public void launch(String[] arguments, Body body) {
        Objects.requireNonNull(body, "body");
        if (isRank()) {
            runAsRank(body);
        } else {
            new LaunchedJob(plan).run(List.of(arguments), true);
        }
    }

    /**
     * Runs the {@link #mainClass} as a job, and returns when that has ended. It may be any MPI program, and the caller may
     * run as many jobs as it likes.
     *
     * @throws JobFailedException as for {@link #launch(int, String[], Body)}
     * @throws IllegalStateException in a rank, or if no main class has been named
     */
    public void run(String... arguments) {
        if (isRank()) {
            throw new IllegalStateException(
                    "A rank cannot run a job, since every new rank might do the same. Name a main"
                            + " class that does not, or call run only where Ranks.isRank() is false.");
        }
        if (plan.main == null) {
            throw new IllegalStateException("Name the program with mainClass, or use launch to start this one.");
        }
        new LaunchedJob(plan).run(List.of(arguments), false);
    }

    private static void runAsRank(Body body) {
        if (ProcessRuntime.wasStarted()) {
            throw new IllegalStateException(
                    "This rank has joined its job before, so a program can launch itself only once,"
                            + " and before any other MPI call. For several jobs, use Ranks.of(n).mainClass(...).run(...).");
        }
        World world = World.join();
        try {
            body.run(world);
        } catch (Throwable failure) {
            // The runtime's handler ends the job with this cause. Thrown, it could be lost in a catch meant for the
            // caller.
            Thread.UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
            if (handler != null) {
                handler.uncaughtException(Thread.currentThread(), failure);
            }
            throw new IllegalStateException("The body of the launch failed: " + failure, failure);
        }
        world.close();
    }
}
