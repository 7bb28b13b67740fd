package io.verbena.runtime.comm;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.job.ProcessContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The named sets of this job's processes. They never change. */
public final class ProcessSets {
    private final Map<String, ProcessGroup> sets = new LinkedHashMap<>();

    public ProcessSets(ProcessContext context) {
        int size = context.peers().ownJob().size();
        sets.put("mpi://WORLD", ProcessGroup.range(0, size));
        sets.put("mpi://SELF", ProcessGroup.range(context.self().id(), 1));
        sets.put(
                "mpix://SHARED",
                ProcessGroup.of(IntStream.range(0, size)
                        .filter(context.hosts()::isLocal)
                        .toArray()));
        int[] programs = Stream.of(Objects.requireNonNullElse(System.getenv("OMPI_APP_CTX_NUM_PROCS"), "")
                        .split(" ", -1))
                .filter(count -> count.matches("\\d{1,9}"))
                .mapToInt(Integer::parseInt)
                .toArray();
        // A job that a rank has started by other means inherits a variable that is not about it.
        if (IntStream.of(programs).sum() == size) {
            int first = 0;
            for (int program = 0; program < programs.length; program++) {
                sets.put("mpix://APP/" + program, ProcessGroup.range(first, programs[program]));
                first += programs[program];
            }
        }
    }

    public List<String> names() {
        return List.copyOf(sets.keySet());
    }

    public ProcessGroup get(String name) {
        ProcessGroup set = find(name);
        if (set == null) {
            throw new MpiError(ErrorClass.ARG, "there is no process set \"" + name + "\"; there are " + names());
        }
        return set;
    }

    @Nullable
    ProcessGroup find(String name) {
        return sets.get(name);
    }
}
