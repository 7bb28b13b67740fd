package io.verbena.launcher.placement;

import io.verbena.launcher.flag.FlagValues;
import io.verbena.launcher.flag.MpirunFlag;
import io.verbena.mca.VerbenaException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out the hosts of each app and of the job. An allocation, a hostfile and {@code --host} each pick from the one
 * before. An app that names none uses the allocation, else the job's other hosts, else this host.
 */
final class HostSelection {
    private final HostNames names;
    private final @Nullable HostList allocation;
    private final Map<String, HostList> hostfiles = new HashMap<>();
    private final HostList job;

    /** What {@code +n<k>} and {@code +e} choose from: the last hostfile or the allocation, or else this host. */
    private HostList relativeTo;

    /** The hosts that some {@code --host} has named, which are thus not empty. */
    private final Set<String> taken = new HashSet<>();

    HostSelection(HostNames names, @Nullable HostList allocation) {
        this.names = names;
        this.allocation = allocation;
        this.job = new HostList("the job's hosts", names);
        relativeTo = new HostList("the job's hosts", names);
        relativeTo.put(names.localHost());
    }

    /** Every host that the apps have named so far, with the slots that they share. */
    HostList job() {
        return job;
    }

    /** The hosts of each app; a list is empty if nothing at all names a host. */
    List<HostList> select(List<AppPlacement> apps, Directive defaultHostfile, MappingPolicy mapping) {
        HostList fallback =
                allocation != null || !defaultHostfile.isGiven() ? allocation : hostfile(defaultHostfile.text());
        List<HostList> lists = new ArrayList<>();
        List<HostList> whole = new ArrayList<>();
        for (AppPlacement app : apps) {
            FlagValues flags = app.flags();
            String file = mapping.hostfile().isEmpty() ? flags.value(MpirunFlag.HOSTFILE) : mapping.hostfile();
            HostList pool = file != null ? hostfile(file) : fallback;
            relativeTo = pool != null ? pool : relativeTo;
            if (mapping.kind() == MappingPolicy.Kind.SEQUENTIAL
                    && file == null
                    && !flags.has(MpirunFlag.HOST)
                    && !lists.isEmpty()) {
                lists.add(lists.getLast());
            } else if (flags.has(MpirunFlag.HOST)) {
                lists.add(dashHost(flags.all(MpirunFlag.HOST), pool));
                if (flags.sharesHosts()) {
                    whole.add(lists.getLast());
                }
            } else if (pool != null) {
                lists.add(pool);
                whole.add(pool);
            } else {
                lists.add(job);
            }
        }
        for (HostList list : new LinkedHashSet<>(lists)) {
            for (HostEntry host : list.equals(job) ? List.<HostEntry>of() : list.hosts()) {
                join(host, !whole.contains(list));
            }
        }
        return lists;
    }

    /** App contexts that share a hostfile share its slots, while each mention in a --host brings its own. */
    private void join(HostEntry host, boolean slotsAddUp) {
        HostEntry known = job.find(host);
        if (known == null) {
            job.put(host);
        } else {
            HostEntry capped = known.cappedBy(host);
            int larger = host.slots() == HostEntry.DETECT ? HostEntry.DETECT : Math.max(known.slots(), host.slots());
            job.put(withinAllocation(slotsAddUp ? capped.plusSlots(host.slots()) : capped.withSlots(larger), ""));
        }
    }

    private HostList hostfile(String file) {
        HostList list = hostfiles.get(file);
        if (list == null) {
            list = Hostfile.read(Path.of(file), names, allocation);
            for (HostEntry host : list.hosts()) {
                list.replace(withinAllocation(host, "The hostfile " + file));
            }
            hostfiles.put(file, list);
        }
        return list;
    }

    private HostEntry withinAllocation(HostEntry host, String asker) {
        if (allocation == null) {
            return host;
        }
        HostEntry granted = allocation.require(host, asker);
        int slots = host.slots() == HostEntry.DETECT ? granted.slots() : Math.min(host.slots(), granted.slots());
        return new HostEntry(granted.name(), host.user(), host.port(), slots, host.maxSlots(), host.local());
    }

    private HostList dashHost(List<String> values, @Nullable HostList pool) {
        HostList list = new HostList("--host", names);
        List<String> items = new ArrayList<>();
        for (String item : String.join(",", values).split(",", -1)) {
            if (!item.isBlank()) {
                items.add(item.strip());
            }
        }
        for (String item : items) {
            if (!HostList.asksForEmpty(item)) {
                taken.add(names.key(mention(item, pool)));
            }
        }
        for (String item : items) {
            for (HostEntry host : HostList.asksForEmpty(item)
                    ? relativeTo.empty(item, entry -> taken.contains(names.key(entry)), "--host")
                    : List.of(mention(item, pool))) {
                taken.add(names.key(host));
                list.add(host);
            }
        }
        if (list.isEmpty()) {
            throw new VerbenaException("--host names no host.", "Give a list such as n1,n2:4.");
        }
        for (HostEntry host : list.hosts()) {
            list.replace(withinAllocation(host, "--host"));
        }
        return list;
    }

    /** Reads {@code [user@]host[:slots]}. An IPv6 address takes a count only when it stands in brackets. */
    private HostEntry mention(String item, @Nullable HostList pool) {
        int colon = item.lastIndexOf(':');
        boolean counted = colon > 0 && (item.indexOf(':') == colon || item.charAt(colon - 1) == ']');
        String count = counted ? item.substring(colon + 1) : "1";
        boolean detect = count.equals("*") || count.equalsIgnoreCase("auto");
        int slots = detect
                ? HostEntry.DETECT
                : JobLimits.number(count, 0, JobLimits.RANKS, "--host " + item + ": the slot count");
        String name = counted ? item.substring(0, colon) : item;
        HostEntry asked =
                HostList.isRelative(name) ? relativeTo.relative(name, "--host") : names.parse(name, slots, "--host");
        if (pool == null && !HostList.isRelative(name)) {
            return asked;
        }
        HostEntry known = pool == null ? asked : pool.require(asked, "--host");
        String user = asked.user() != null ? asked.user() : known.user();
        return new HostEntry(
                known.name(), user, known.port(), detect ? known.slots() : slots, known.maxSlots(), known.local());
    }
}
