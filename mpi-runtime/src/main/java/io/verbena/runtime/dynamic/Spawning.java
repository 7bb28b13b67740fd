package io.verbena.runtime.dynamic;

import io.verbena.platform.wireup.LauncherService;
import io.verbena.platform.wireup.WireUp;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.job.ProcessContext;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts new jobs: through this job's mpirun or, if it has none, by running one. Calls block, and any thread may make them. */
final class Spawning {
    /** Children that have just disconnected hold their slots until they have exited. */
    private static final Duration SLOT_PATIENCE = Duration.ofSeconds(5);

    private static final Duration LOOK_INTERVAL = Duration.ofMillis(100);

    private final ProcessContext context;
    private final Queue<Process> ownMpiruns = new ConcurrentLinkedQueue<>();

    Spawning(ProcessContext context) {
        this.context = context;
    }

    /** Whether the new ranks are sure to run on this machine. */
    boolean staysHere(List<SpawnCommand> commands) {
        return commands.stream().noneMatch(SpawnCommand::namesHosts)
                && List.of(LauncherService.NO).equals(context.wireUp().ask(LauncherService.HAS_OTHER_HOSTS, List.of()));
    }

    /** Starts a job, and returns the line on which its rank 0 has called the port. */
    PortConnection start(List<SpawnCommand> commands, ListeningPort port) throws IOException, InterruptedException {
        BooleanSupplier running = launch(port.name().text(), commands);
        while (true) {
            PortConnection line = port.accept(LOOK_INTERVAL);
            if (line != null) {
                return line;
            }
            if (!running.getAsBoolean()) {
                throw new MpiError(
                        ErrorClass.SPAWN,
                        "the new job ended without calling MPI.Init; give other programs the hint ompi_non_mpi");
            }
        }
    }

    /** Starts a job that is to call a port, or none if that is empty. Returns what tells whether it still runs. */
    BooleanSupplier launch(String port, List<SpawnCommand> commands) throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>();
        for (SpawnCommand command : commands) {
            arguments.addAll(arguments.isEmpty() ? List.of() : List.of(":"));
            arguments.addAll(command.arguments(!port.isEmpty()));
        }
        WireUp wireUp = context.wireUp();
        List<String> request = new ArrayList<>(List.of(port));
        request.addAll(arguments);
        long deadline = System.nanoTime() + SLOT_PATIENCE.toNanos();
        List<String> answer = wireUp.ask(LauncherService.SPAWN, request);
        while (answer != null
                && answer.getFirst().equals(LauncherService.NOT_YET)
                && deadline - System.nanoTime() > 0) {
            Thread.sleep(LOOK_INTERVAL);
            answer = wireUp.ask(LauncherService.SPAWN, request);
        }
        if (answer == null) {
            return runMpirun(port, arguments)::isAlive;
        }
        if (!answer.getFirst().equals(LauncherService.YES)) {
            throw new MpiError(ErrorClass.SPAWN, answer.get(1));
        }
        List<String> number = answer.subList(1, 2);
        return () -> List.of(LauncherService.YES).equals(wireUp.ask(LauncherService.IS_RUNNING, number));
    }

    private Process runMpirun(String port, List<String> arguments) throws IOException {
        String home = System.getProperty("verbena.home");
        if (home == null) {
            throw new MpiError(
                    ErrorClass.SPAWN,
                    "this process does not know where mpirun is; start it with mpirun or mpijava, or set"
                            + " -Dverbena.home to the directory that holds bin/mpirun");
        }
        ProcessBuilder builder =
                new ProcessBuilder(home + "/bin/mpirun", "--stdin", "none", "--oversubscribe").inheritIO();
        builder.command().addAll(arguments);
        Map<String, String> environment = builder.environment();
        environment.putAll(context.settings().environmentForRanks());
        // This job's names are global, having no mpirun to keep them, so those of its children must be too.
        environment.put("OMPI_MCA_" + DynamicDeclarations.GLOBAL_NAMES.name(), "true");
        environment.put(
                "CLASSPATH",
                Stream.of(System.getProperty("java.class.path").split(":", -1))
                        .map(entry -> new File(entry).getAbsolutePath())
                        .collect(Collectors.joining(":")));
        environment.put(LauncherService.PARENT_PORT, port);
        Process mpirun = builder.start();
        ownMpiruns.removeIf(earlier -> !earlier.isAlive());
        ownMpiruns.add(mpirun);
        return mpirun;
    }

    /** Waits for the mpiruns that this process has started, as a launcher would kill them once it has exited. */
    void awaitChildren() {
        ownMpiruns.forEach(mpirun -> mpirun.onExit().join());
    }
}
