package io.verbena.launcher.flag;

import io.verbena.mca.VerbenaException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The flags that were given in one app context, or in all of a job's. */
public final class FlagValues {
    /** Within a source the last value of a flag counts. Different sources must agree. */
    private final List<Map<MpirunFlag, List<String>>> sources = new ArrayList<>(List.of(new HashMap<>()));

    private final Set<String> notices = new LinkedHashSet<>();
    private boolean sharesHosts;

    public void add(MpirunFlag flag, List<String> words) {
        sources.getFirst().computeIfAbsent(flag, _ -> new ArrayList<>()).addAll(words);
    }

    /** Adds a value that follows from something else, and which the flag itself may not contradict. */
    public void imply(MpirunFlag flag, String... words) {
        sources.add(Map.of(flag, List.of(words)));
    }

    /** Adds the flags of a further app context. */
    public void include(FlagValues other) {
        sources.addAll(other.sources);
        notices.addAll(other.notices);
    }

    /** Notes that something which the user gave does nothing here. */
    public void ignore(String what, String why) {
        notices.add(what + " has no effect: " + why + ".");
    }

    /** A line for each thing that was ignored. */
    public List<String> notices() {
        return List.copyOf(notices);
    }

    public boolean has(MpirunFlag flag) {
        for (Map<MpirunFlag, List<String>> source : sources) {
            if (source.containsKey(flag)) {
                return true;
            }
        }
        return false;
    }

    /** The words of every mention of a flag. */
    public List<String> all(MpirunFlag flag) {
        List<String> words = new ArrayList<>();
        for (Map<MpirunFlag, List<String>> source : sources) {
            words.addAll(source.getOrDefault(flag, List.of()));
        }
        return words;
    }

    /** The value of a flag that has just one, or null. */
    public @Nullable String value(MpirunFlag flag) {
        String found = null;
        for (Map<MpirunFlag, List<String>> source : sources) {
            List<String> words = source.get(flag);
            if (words != null && found != null && !found.equals(words.getLast())) {
                throw new VerbenaException(
                        flag + " applies to the whole job, but is given as both " + found + " and " + words.getLast()
                                + ".",
                        "Give it once.");
            }
            found = words != null ? words.getLast() : found;
        }
        return found;
    }

    /** For an app context that was read after the flags of {@code common}: a {@code --host} of its own replaces theirs. */
    public void inheritHosts(FlagValues common) {
        List<String> hosts = sources.getFirst().getOrDefault(MpirunFlag.HOST, List.of());
        int inherited = common.sources
                .getFirst()
                .getOrDefault(MpirunFlag.HOST, List.of())
                .size();
        sharesHosts = hosts.size() <= inherited;
        if (!sharesHosts) {
            hosts.subList(0, inherited).clear();
        }
    }

    /** Whether several app contexts have their {@code --host} from one mention, and so share its slots. */
    public boolean sharesHosts() {
        return sharesHosts;
    }
}
