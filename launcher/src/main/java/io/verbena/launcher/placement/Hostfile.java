package io.verbena.launcher.placement;

import io.verbena.mca.VerbenaException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads lines of the form {@code [user@]host [slots=N] [max_slots=M] [port=P]}. */
final class Hostfile {
    private static final String FORM = "Write each line as: [user@]host [slots=N] [max_slots=M] [port=P]";

    private final HostNames names;
    private final HostList list;
    private final Set<String> slotsGiven = new HashSet<>();

    private Hostfile(Path file, HostNames names) {
        this.names = names;
        this.list = new HostList("the hostfile " + file, names);
    }

    /** @param allocation what {@code +n<k>} and {@code +e} choose from, if there is one */
    static HostList read(Path file, HostNames names, @Nullable HostList allocation) {
        Hostfile hostfile = new Hostfile(file, names);
        List<HostfileLine> lines = HostfileLine.readAll(file);
        Hostfile named = new Hostfile(file, names);
        for (HostfileLine line : lines) {
            if (allocation == null || !HostList.asksForEmpty(line.words().getFirst())) {
                hostfile.add(line, allocation);
                continue;
            }
            for (HostfileLine other : named.list.isEmpty() ? lines : List.<HostfileLine>of()) {
                if (!HostList.asksForEmpty(other.words().getFirst())) {
                    named.add(other, allocation);
                }
            }
            for (HostEntry host : allocation.empty(
                    line.words().getFirst(),
                    entry -> named.list.find(entry) != null || hostfile.list.find(entry) != null,
                    line.where())) {
                List<String> words = new ArrayList<>(line.words());
                words.set(0, host.name());
                hostfile.add(new HostfileLine(words, line.where()), allocation);
            }
        }
        if (hostfile.list.isEmpty()) {
            throw new VerbenaException("The hostfile " + file + " names no host.", FORM);
        }
        return hostfile.list;
    }

    private void add(HostfileLine line, @Nullable HostList allocation) {
        String where = line.where();
        String first = line.words().getFirst();
        if (first.indexOf(':') > 0 && first.indexOf(':') == first.lastIndexOf(':')) {
            throw new VerbenaException(where + ": a hostfile does not give slots as in \"" + first + "\".", FORM);
        }
        HostEntry host = allocation != null && HostList.isRelative(first)
                ? allocation.relative(first, where).withSlots(HostEntry.DETECT)
                : names.parse(first, HostEntry.DETECT, where);
        if (allocation != null) {
            host = host.named(allocation.require(host, "The hostfile " + where));
        }
        HostEntry known = list.find(host);
        String user = host.user() != null || known == null ? host.user() : known.user();
        int port = known == null ? 0 : known.port();
        int maxSlots = known == null ? HostEntry.UNLIMITED : known.maxSlots();
        int slots = HostEntry.DETECT;
        for (String word : line.words().subList(1, line.words().size())) {
            int equals = word.indexOf('=');
            String key = word.substring(0, Math.max(equals, 0)).toLowerCase(Locale.ROOT);
            String value = word.substring(equals + 1);
            String what = where + ": " + key;
            switch (key.replace('-', '_')) {
                case "slots", "cpu", "count" -> {
                    slots = JobLimits.number(value, 0, JobLimits.RANKS, what);
                    if (!slotsGiven.add(names.key(host))) {
                        throw new VerbenaException(
                                where + ": the slots of host " + host.name() + " are given for the second time.",
                                "Give slots= once for each host.");
                    }
                }
                case "max_slots", "slots_max", "max_cpu", "cpu_max", "max_count", "count_max" ->
                    maxSlots = JobLimits.number(value, 1, JobLimits.RANKS, what);
                case "port" -> port = JobLimits.number(value, 1, 65_535, what);
                case "user", "username", "user_name" -> user = HostNames.checked(value, "user", "._-@\\", where);
                default -> throw new VerbenaException(where + ": \"" + word + "\" is not understood.", FORM);
            }
        }
        if (slots > maxSlots) {
            throw new VerbenaException(
                    where + ": slots=" + slots + " is more than max_slots=" + maxSlots + ".",
                    "Lower slots or raise max_slots.");
        }
        if (slots == HostEntry.DETECT) {
            slots = known != null
                    ? slotsOfRepeat(known)
                    : maxSlots == HostEntry.UNLIMITED ? HostEntry.DETECT : maxSlots;
        }
        String name = known == null ? host.name() : known.name();
        list.put(new HostEntry(name, user, port, Math.min(slots, maxSlots), maxSlots, host.local()));
    }

    /** A host that is listed n times has n slots. */
    private static int slotsOfRepeat(HostEntry known) {
        return known.slots() == HostEntry.DETECT ? 2 : known.slots() + 1;
    }
}
