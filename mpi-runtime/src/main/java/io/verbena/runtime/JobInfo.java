package io.verbena.runtime;

import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.LocalHost;
import io.verbena.runtime.comm.HardwarePlace;
import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.instance.Instance;
import io.verbena.runtime.instance.InstanceDeclarations;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** What a rank knows of its job and its surroundings. Any thread may call. */
public final class JobInfo {
    private final Instance instance;

    JobInfo(Instance instance) {
        this.instance = instance;
    }

    public String hostName() {
        return instance.context().self().card().host();
    }

    public boolean isFaultTolerant() {
        return instance.isFaultTolerant();
    }

    public int maxTag() {
        return instance.pml().maxTag();
    }

    /** Which part of an MPMD command line this rank came from. */
    public int appNumber() {
        return instance.context().wireUp().appNumber();
    }

    public int universeSize() {
        return instance.context().wireUp().universeSize();
    }

    /** This rank in a group, or {@link ProcessGroup#UNDEFINED}. */
    public int rankIn(ProcessGroup group) {
        return group.rankOf(instance.context().self().id());
    }

    /** The error handler that the predefined communicators start with: 0 for fatal, 1 for abort and 2 for return. */
    public int initialErrhandler() {
        return instance.context().settings().get(InstanceDeclarations.INITIAL_ERRHANDLER);
    }

    /** For each kind of hardware, whether this process is now confined to one piece of it. */
    public Map<String, String> hardwareResources() {
        return new HardwarePlace(instance.context().settings()).describe();
    }

    /** Adds the entries of {@code MPI_INFO_ENV} but the thread level. */
    public void describe(Map<String, String> info, String @Nullable [] args) {
        describe(
                info,
                args,
                instance.context().settings(),
                Integer.toString(instance.context().wireUp().size()),
                hostName());
    }

    /** The same for a process that is in no job, as far as its environment tells. */
    public static void describeOutside(Map<String, String> info, String @Nullable [] args) {
        String size = "1";
        for (String variable : List.of("SLURM_STEP_NUM_TASKS", "PMI_SIZE", "OMPI_COMM_WORLD_SIZE")) {
            size = Objects.requireNonNullElse(System.getenv(variable), size);
        }
        try {
            describe(info, args, Settings.load(), size, LocalHost.name());
        } catch (VerbenaException e) {
            throw new MpiError(ErrorClass.OTHER, String.valueOf(e.getMessage()), e);
        }
    }

    /** The standard's name of a thread level. */
    public static String threadLevelName(int level) {
        return "MPI_THREAD_"
                .concat(List.of("SINGLE", "FUNNELED", "SERIALIZED", "MULTIPLE").get(level));
    }

    private static void describe(
            Map<String, String> info, String @Nullable [] args, Settings settings, String size, String host) {
        String[] sizes = Objects.requireNonNullElse(System.getenv("OMPI_APP_CTX_NUM_PROCS"), size)
                .split(" ");
        String command = System.getProperty("sun.java.command", "java");
        info.put("command", command.contains(" ") ? command.substring(0, command.indexOf(' ')) : command);
        if (args != null && args.length > 0) {
            info.put("argv", String.join(" ", args));
        }
        info.put("maxprocs", size);
        info.put("soft", size);
        info.put("ompi_np", String.join(" ", sizes));
        info.put("ompi_num_apps", Integer.toString(sizes.length));
        info.put("ompi_first_rank", firstRanks(sizes));
        info.put("host", host);
        info.put("arch", System.getProperty("os.arch"));
        info.put("wdir", System.getProperty("user.dir"));
        info.put(
                "mpi_initial_errhandler",
                List.of("mpi_errors_are_fatal", "mpi_errors_abort", "mpi_errors_return")
                        .get(settings.get(InstanceDeclarations.INITIAL_ERRHANDLER)));
        if (settings.isSet(InstanceDeclarations.MEMORY_KINDS)) {
            info.put("mpi_memory_alloc_kinds", String.join(",", settings.get(InstanceDeclarations.MEMORY_KINDS)));
        }
    }

    /** The first rank of each part of the job, given the parts' sizes. */
    private static String firstRanks(String[] sizes) {
        StringJoiner firsts = new StringJoiner(" ");
        int first = 0;
        for (String size : sizes) {
            firsts.add(Integer.toString(first));
            first += Integer.parseInt(size);
        }
        return firsts.toString();
    }
}
