package io.verbena.runtime;

import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.instance.Instance;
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

    /** Adds the entries of {@code MPI_INFO_ENV}. */
    public void describe(Map<String, String> info, String @Nullable [] args, int threadLevel) {
        String size = Integer.toString(instance.context().wireUp().size());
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
        info.put("host", hostName());
        info.put("arch", System.getProperty("os.arch"));
        info.put("wdir", System.getProperty("user.dir"));
        info.put(
                "thread_level",
                "MPI_THREAD_"
                        .concat(List.of("SINGLE", "FUNNELED", "SERIALIZED", "MULTIPLE")
                                .get(threadLevel)));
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
