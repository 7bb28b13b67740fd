package io.verbena.launcher.daemon;

import io.verbena.launcher.link.AppContext;
import io.verbena.launcher.link.JobPlan;
import io.verbena.launcher.program.Executables;
import io.verbena.launcher.program.Installation;
import io.verbena.launcher.program.JavaCommand;
import io.verbena.launcher.program.RankJvm;
import io.verbena.launcher.program.ShellWords;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.report.DiagnosisParams;
import io.verbena.platform.topology.Affinity;
import io.verbena.platform.topology.CpuSet;
import io.verbena.platform.wireup.LauncherService;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Works out the command, directory and environment of each rank of one job on this host. */
final class RankCommands {
    private record Resolved(List<String> words, Path directory) {}

    private final DaemonContext context;
    private final JobPlan plan;
    private final int localSize;
    private final PreloadedFiles preloaded;
    private final Map<Integer, Resolved> resolved = new HashMap<>();
    private final String ranksPerProgram;
    private @Nullable String boundCpus;

    RankCommands(DaemonContext context, JobPlan plan, int localSize, PreloadedFiles preloaded) {
        this.context = context;
        this.plan = plan;
        this.localSize = localSize;
        this.preloaded = preloaded;
        int[] counts = new int[plan.programs().size()];
        for (JobPlan.Proc proc : plan.ranks()) {
            counts[proc.program()]++;
        }
        StringJoiner text = new StringJoiner(" ");
        for (int count : counts) {
            text.add(Integer.toString(count));
        }
        ranksPerProgram = text.toString();
    }

    ProcessBuilder builder(int rank, int localRank) {
        JobPlan.Proc proc = plan.ranks().get(rank);
        AppContext program = plan.programs().get(proc.program());
        ProcessBuilder builder = new ProcessBuilder();
        Map<String, String> environment = builder.environment();
        Installation.restoreVariables(environment);
        environment.remove(Affinity.CPUS_VARIABLE);
        environment.remove(LauncherService.PARENT_PORT); // mpirun may have been started by a spawned rank
        environment.putAll(context.setup().environment());
        program.addEnvironmentTo(environment);
        Resolved command = resolved.computeIfAbsent(proc.program(), _ -> resolve(program, environment));
        String name = program.words().getFirst();
        environment.put("PWD", command.directory().toString());
        environment.put("OMPI_COMM_WORLD_RANK", Integer.toString(rank));
        environment.put("OMPI_COMM_WORLD_SIZE", Integer.toString(plan.ranks().size()));
        environment.put("OMPI_COMM_WORLD_LOCAL_RANK", Integer.toString(localRank));
        environment.put("OMPI_COMM_WORLD_NODE_RANK", Integer.toString(localRank));
        environment.put("OMPI_COMM_WORLD_LOCAL_SIZE", Integer.toString(localSize));
        environment.put("OMPI_UNIVERSE_SIZE", Integer.toString(plan.universeSize()));
        environment.put("OMPI_NUM_APP_CTX", Integer.toString(plan.programs().size()));
        environment.put("OMPI_APP_CTX_NUM_PROCS", ranksPerProgram);
        environment.put("OMPI_COMMAND", name.substring(name.lastIndexOf('/') + 1));
        if (plan.ranks().size() > 1 && !JavaCommand.isJava(program.words())) {
            ForeignMpi.refuse(environment);
        }
        List<String> prefix = proc.cpus().isEmpty() ? List.of() : List.of("taskset", "--cpu-list", proc.cpus());
        if (!prefix.isEmpty()) {
            environment.put(Affinity.CPUS_VARIABLE, boundCpus(proc.daemon()));
        }
        List<String> words = new ArrayList<>(prefix);
        words.addAll(ShellWords.split(context.settings().get(LaunchParams.EXEC_AGENT), LaunchParams.EXEC_AGENT.name()));
        int executable = words.size();
        words.addAll(RankJvm.forRank(
                command.words(),
                Integer.toString(rank),
                Integer.toString(plan.ranks().size())));
        if (plan.number() == 1 && rank == context.settings().get(DiagnosisParams.DEBUG_RANK)) {
            String agent = DebugGate.open(context, plan.number(), rank);
            if (JavaCommand.isJava(program.words())) {
                words.add(executable + 1, agent);
            } else {
                environment.merge("JDK_JAVA_OPTIONS", agent, (own, more) -> own + " " + more);
            }
        }
        if (!plan.readsInput(rank)) {
            builder.redirectInput(new File("/dev/null"));
        }
        return builder.command(words).directory(command.directory().toFile());
    }

    /** How many CPUs this host's ranks have between them, which a bound rank cannot see. */
    private String boundCpus(int daemon) {
        if (boundCpus == null) {
            CpuSet all = CpuSet.EMPTY;
            for (JobPlan.Proc proc : plan.ranks()) {
                all = proc.daemon() == daemon && !proc.cpus().isEmpty() ? all.union(CpuSet.parse(proc.cpus())) : all;
            }
            boundCpus = Integer.toString(all.size());
        }
        return boundCpus;
    }

    private Resolved resolve(AppContext program, Map<String, String> environment) {
        Path directory = directory(program, environment);
        preloaded.placeIn(directory, program.preloaded());
        List<String> words = new ArrayList<>();
        for (String word : program.words()) {
            words.add(
                    word.replace(AppContext.PRELOAD_ROOT, preloaded.directory().toString()));
        }
        if (JavaCommand.isJava(words)) {
            words = RankJvm.command(
                    JavaCommand.parse(words, directory),
                    directory,
                    environment,
                    context.settings(),
                    localSize,
                    plan.ranks().size() > localSize);
            LongPaths.moveToFiles(words, context.reaper().sessionDirectory());
        }
        Path executable = Executables.require(words.getFirst(), program.searchPath(), environment, directory);
        words.set(0, executable.toString());
        return new Resolved(words, directory);
    }

    private Path directory(AppContext program, Map<String, String> environment) {
        if (program.start() == AppContext.Start.IN_SESSION_DIRECTORY) {
            return preloaded.workingDirectory();
        }
        Path wanted = Path.of(program.directory());
        if (Files.isDirectory(wanted) && Files.isExecutable(wanted)) {
            return wanted;
        }
        if (program.start() == AppContext.Start.THERE) {
            throw new VerbenaException(
                    "the working directory " + wanted + " does not exist or cannot be entered.",
                    "Create it there, or give --wdir another.");
        }
        Path home = Path.of(environment.getOrDefault("HOME", "/"));
        return Files.isDirectory(home) ? home : Path.of("/");
    }
}
