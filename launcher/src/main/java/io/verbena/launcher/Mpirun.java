package io.verbena.launcher;

import io.verbena.launcher.cli.CommandLineReader;
import io.verbena.launcher.cli.JobRequest;
import io.verbena.launcher.cli.MpjrunCommand;
import io.verbena.launcher.daemon.Spawner;
import io.verbena.launcher.embedded.JobOrder;
import io.verbena.launcher.embedded.JobVerdict;
import io.verbena.launcher.job.JobStateMachine;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.link.Threads;
import io.verbena.launcher.program.Installation;
import io.verbena.launcher.program.JavaCommand;
import io.verbena.mca.VerbenaException;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The main class of {@code mpirun}, {@code mpiexec} and {@code mpjrun.sh}. */
public final class Mpirun {
    private Mpirun() {}

    public static void main(String[] arguments) throws InterruptedException {
        // The job could otherwise wait for ever on a thread that has died. Once this process is gone, its reaper cleans
        // up.
        Thread.setDefaultUncaughtExceptionHandler((_, bug) -> {
            bug.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        Threads.start("warm-up", Mpirun::loadUnixSockets);
        Runtime.getRuntime()
                .halt(
                        Boolean.getBoolean("verbena.mpjrun")
                                ? runMpjrun(List.of(arguments))
                                : arguments.length > 0 && arguments[0].equals(JobOrder.FLAG)
                                        ? runForCaller()
                                        : run(List.of(arguments), ProcessBuilder::start));
    }

    /** The other end of an {@link io.verbena.launcher.embedded.MpirunProcess}. */
    private static int runForCaller() throws InterruptedException {
        try {
            JobOrder order = JobOrder.read(new DataInputStream(new FileInputStream(FileDescriptor.in)));
            Threads.start("caller", () -> {
                order.awaitEndOfCaller();
                Runtime.getRuntime().halt(1);
            });
            JobVerdict verdict = carryOut(order);
            verdict.write(order.mark(), new DataOutputStream(new BufferedOutputStream(System.err)));
            return verdict.status();
        } catch (IOException callerGone) {
            return 1;
        }
    }

    private static JobVerdict carryOut(JobOrder order) throws InterruptedException {
        Map<String, String> environment = environment();
        try {
            JobRequest request = new CommandLineReader(order.words(), environment).request();
            List<String> program = request.apps().getFirst().program().words();
            if (request.apps().size() > 1 || !program.getFirst().equals(JavaCommand.JAVA)) {
                throw new VerbenaException(
                        "\"" + program.getFirst() + "\" is no option of mpirun, or an option lacks its value.",
                        "Give each option and each value as a string of its own.");
            }
            JobStateMachine job = new JobStateMachine(request, environment, ProcessBuilder::start);
            RmlMessage.Failure failure = job.runSilently();
            return failure == null
                    ? new JobVerdict(0, -1, "", job.usedMpi())
                    : new JobVerdict(
                            failure.status(), failure.rank(), failure.text().strip(), job.usedMpi());
        } catch (VerbenaException e) {
            return new JobVerdict(1, -1, String.valueOf(e.getMessage()), false);
        }
    }

    private static Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        Installation.restoreVariables(environment);
        return environment;
    }

    private static int runMpjrun(List<String> arguments) throws InterruptedException {
        try {
            List<String> words = MpjrunCommand.translate(arguments);
            if (words != null) {
                return run(words, ProcessBuilder::start);
            }
            System.out.print(MpjrunCommand.USAGE);
            System.out.flush();
            return 0;
        } catch (VerbenaException e) {
            System.err.println("mpjrun.sh: " + e.getMessage());
            return 1;
        }
    }

    /** The JDK sets up a random generator for them, which takes about as long as reading the command line. */
    private static void loadUnixSockets() {
        try {
            ServerSocketChannel.open(StandardProtocolFamily.UNIX).close();
        } catch (IOException e) {
            // The daemon reports it, when it opens its own.
        }
    }

    /** Runs a command line, and returns the exit status. */
    public static int run(List<String> arguments, Spawner spawner) throws InterruptedException {
        Map<String, String> environment = environment();
        try {
            CommandLineReader reader = new CommandLineReader(arguments, environment);
            Optional<String> information = reader.information();
            if (information.isPresent()) {
                System.out.print(information.get());
                System.out.flush();
                return 0;
            }
            return new JobStateMachine(reader.request(), environment, spawner).run();
        } catch (VerbenaException e) {
            System.err.println("mpirun: " + e.getMessage());
            return 1;
        }
    }
}
