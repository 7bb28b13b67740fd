package io.verbena.runtime.comm;

import io.verbena.platform.topology.Level;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.job.ProcessContext;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits an intracommunicator by hardware or by a process set. It takes the one exchange of any split, since a member that
 * gives {@code UNDEFINED} does not know which kind the others make.
 */
public final class ResourceSplit {
    private static final String HARDWARE = "mpi_hw_resource_type";
    private static final String PROCESS_SET = "mpi_pset_name";

    /** What decides the split. */
    public enum Guide {
        /** The kind of hardware that the hints name. */
        HARDWARE,
        /** The kind of hardware or the process set that the hints name. */
        RESOURCE,
        /** The largest kind of hardware that divides the members. */
        NONE
    }

    private final CommCore parent;
    private final CommConstructor constructor;
    private final ProcessContext context;

    public ResourceSplit(CommCore parent) {
        this.parent = parent;
        constructor = new CommConstructor(parent);
        context = parent.instance().context();
    }

    /**
     * Collective. Returns null to a process that is not within one such resource, and if the hints name none that is known.
     *
     * @param hints to which the kind that an unguided split chooses is added
     */
    public @Nullable CommCore split(Guide guide, int key, Map<String, String> hints) {
        String set = guide == Guide.RESOURCE ? hints.get(PROCESS_SET) : null;
        if (set != null && hints.containsKey(HARDWARE)) {
            throw new MpiError(ErrorClass.INFO, "the info has both " + HARDWARE + " and " + PROCESS_SET + "; give one");
        }
        Level level = HardwarePlace.levelOf(hints.getOrDefault(HARDWARE, ""));
        if (set != null || (level == null && guide != Guide.NONE)) {
            return constructor.split(set == null ? ProcessGroup.UNDEFINED : colorOf(set), key);
        }
        HardwarePlace place = new HardwarePlace(context.settings());
        return constructor.splitWith(place.mark(), key, marks -> {
            Level chosen = guide == Guide.NONE ? largestThatDivides(place, marks) : level;
            if (chosen == null) {
                return _ -> false;
            }
            if (guide == Guide.NONE) {
                hints.put(HARDWARE, HardwarePlace.nameOf(chosen));
            }
            return sharing(place, chosen, marks);
        });
    }

    /** If one member finds that not all share its piece, so does every other. */
    private @Nullable Level largestThatDivides(HardwarePlace place, int[] marks) {
        for (Level level : HardwarePlace.LEVELS) {
            if (!IntStream.range(0, marks.length)
                    .filter(rank -> marks[rank] != ProcessGroup.UNDEFINED)
                    .allMatch(sharing(place, level, marks))) {
                return level;
            }
        }
        return null;
    }

    private IntPredicate sharing(HardwarePlace place, Level level, int[] marks) {
        return rank -> marks[rank] != ProcessGroup.UNDEFINED
                && parent.peer(rank).isLocal()
                && place.shares(level, marks[rank]);
    }

    /** The first rank that is in the set, if this process is in it. */
    private int colorOf(String name) {
        ProcessGroup set = new ProcessSets(context).find(name.strip());
        if (set == null || !set.contains(context.self().id())) {
            return ProcessGroup.UNDEFINED;
        }
        int first = 0;
        while (!set.contains(parent.local().group().peerId(first))) {
            first++;
        }
        return first;
    }
}
