package io.verbena.launcher.placement;

import io.verbena.mca.VerbenaException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The hosts that one flag, file or allocation names, each once, in the order of first mention. */
final class HostList {
    private final String source;
    private final HostNames names;
    private final List<HostEntry> hosts = new ArrayList<>();
    private final Map<String, Integer> positions = new HashMap<>();
    private final Map<String, List<Integer>> byFirstLabel = new HashMap<>();
    private final List<String> mentions = new ArrayList<>();

    /** @param source what to call the list in a message */
    HostList(String source, HostNames names) {
        this.source = source;
        this.names = names;
    }

    String source() {
        return source;
    }

    /** Records a mention. The slots of a host that is already listed add up. */
    void add(HostEntry host) {
        HostEntry known = find(host);
        put(known == null ? host : known.plusSlots(host.slots()));
    }

    /** Records a mention that replaces what is known of the host. */
    void put(HostEntry host) {
        String key = names.key(host);
        Integer position = positions.putIfAbsent(key, hosts.size());
        if (position == null) {
            byFirstLabel
                    .computeIfAbsent(HostNames.firstLabel(host.name()), _ -> new ArrayList<>())
                    .add(hosts.size());
            hosts.add(host);
        } else {
            hosts.set(position, host);
        }
        mentions.add(key);
        if (hosts.size() > JobLimits.HOSTS || mentions.size() > JobLimits.RANKS) {
            throw new VerbenaException(
                    source + " names more than " + JobLimits.HOSTS + " hosts or " + JobLimits.RANKS + " slots.",
                    "Shorten the list.");
        }
    }

    /** Changes what is known of a listed host, without a further mention. */
    void replace(HostEntry host) {
        hosts.set(Objects.requireNonNull(positions.get(names.key(host))), host);
    }

    @Nullable
    HostEntry find(HostEntry host) {
        Integer position = positions.get(names.key(host));
        return position == null ? null : hosts.get(position);
    }

    /** This list's entry for a host that {@code asker} picks from it. */
    HostEntry require(HostEntry host, String asker) {
        HostEntry known = find(host);
        if (known == null) {
            List<HostEntry> meant = byFirstLabel.getOrDefault(HostNames.firstLabel(host.name()), List.of()).stream()
                    .map(hosts::get)
                    .filter(listed -> names.means(host.name(), listed))
                    .toList();
            known = meant.size() == 1 ? meant.getFirst() : null;
        }
        if (known == null) {
            throw new VerbenaException(
                    asker + " names host " + host.name() + ", which is not in " + source + ".",
                    "Choose among " + summary(hosts()) + ".");
        }
        return known;
    }

    /** The host that {@code +n<k>} stands for. */
    HostEntry relative(String text, String where) {
        return hosts.get(JobLimits.number(text.substring(2), 0, hosts.size() - 1, where + ": the index in " + text));
    }

    /** The hosts that {@code +e} or {@code +e:<count>} stands for: the first of those that are not taken. */
    List<HostEntry> empty(String text, Predicate<HostEntry> taken, String where) {
        List<HostEntry> free = hosts.stream().filter(taken.negate()).toList();
        int count = text.length() == 2
                ? Math.max(1, free.size())
                : JobLimits.number(text.substring(3), 1, JobLimits.HOSTS, where + ": the count in " + text);
        if (count > free.size()) {
            throw new VerbenaException(
                    where + ": " + text + " asks for more than the " + free.size() + " empty hosts of " + source + ".",
                    "Ask for fewer, or add hosts.");
        }
        return free.subList(0, count);
    }

    static boolean asksForEmpty(String text) {
        return text.equalsIgnoreCase("+e") || text.regionMatches(true, 0, "+e:", 0, 3);
    }

    static boolean isRelative(String text) {
        return text.regionMatches(true, 0, "+n", 0, 2);
    }

    List<HostEntry> hosts() {
        return List.copyOf(hosts);
    }

    /** The {@link HostNames#key} of each mention, in order. */
    List<String> mentions() {
        return mentions;
    }

    boolean isEmpty() {
        return hosts.isEmpty();
    }

    private static String summary(List<HostEntry> hosts) {
        List<String> shown = hosts.stream().limit(8).map(HostEntry::name).toList();
        return String.join(", ", shown) + (hosts.size() > 8 ? " and " + (hosts.size() - 8) + " more" : "");
    }
}
