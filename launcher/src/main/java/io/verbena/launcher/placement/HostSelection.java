package io.verbena.launcher.placement;

import io.verbena.mca.VerbenaException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Works out the hosts of each part and of the job. An allocation, a hostfile and {@code --host} each pick from the one
 * before. A part that names none uses the allocation, else the job's other hosts, else this host.
 */
final class HostSelection {
    private final HostNames names;
    private final @Nullable HostList allocation;
    private final Map<String, HostList> hostfiles = new HashMap<>();
    private final HostList job;

    HostSelection(HostNames names, @Nullable HostList allocation) {
        this.names = names;
        this.allocation = allocation;
        this.job = new HostList("the job's hosts", names);
    }

    /** Every host that the parts have named so far, with the slots that they share. */
    HostList job() {
        return job;
    }

    /** The hosts of each part; a list is empty if nothing at all names a host. */
    List<HostList> select(List<Part> parts, Choice defaultHostfile) {
        HostList fallback =
                allocation != null || !defaultHostfile.isGiven() ? allocation : hostfile(defaultHostfile.text());
        List<HostList> lists = new ArrayList<>();
        List<HostList> whole = new ArrayList<>();
        for (Part part : parts) {
            PlacementOptions flags = part.options();
            HostList pool = flags.hostfile != null ? hostfile(flags.hostfile) : fallback;
            if (!flags.hosts.isEmpty()) {
                lists.add(dashHost(flags.hosts, pool));
                if (flags.sharesHosts) {
                    whole.add(lists.getLast());
                }
            } else if (pool != null) {
                lists.add(pool);
                whole.add(pool);
            } else {
                lists.add(job);
            }
        }
        for (HostList list : lists) {
            for (Host host : list.equals(job) ? List.<Host>of() : list.hosts()) {
                join(host, !whole.contains(list));
            }
        }
        return lists;
    }

    /** Parts that share a hostfile share its slots, while each mention in a --host brings its own. */
    private void join(Host host, boolean slotsAddUp) {
        Host known = job.find(host);
        if (known == null) {
            job.put(host);
        } else {
            Host capped = new Host(
                    known.name(),
                    known.user() != null ? known.user() : host.user(),
                    known.port() != 0 ? known.port() : host.port(),
                    known.slots(),
                    Math.min(known.maxSlots(), host.maxSlots()),
                    known.local());
            int larger = host.slots() == Host.DETECT ? Host.DETECT : Math.max(known.slots(), host.slots());
            job.put(withinAllocation(slotsAddUp ? capped.plusSlots(host.slots()) : capped.withSlots(larger), ""));
        }
    }

    private HostList hostfile(String file) {
        HostList list = hostfiles.get(file);
        if (list == null) {
            list = Hostfile.read(Path.of(file), names, allocation);
            for (Host host : list.hosts()) {
                list.replace(withinAllocation(host, "The hostfile " + file));
            }
            hostfiles.put(file, list);
        }
        return list;
    }

    private Host withinAllocation(Host host, String asker) {
        if (allocation == null) {
            return host;
        }
        Host granted = allocation.require(host, asker);
        int slots = host.slots() == Host.DETECT ? granted.slots() : Math.min(host.slots(), granted.slots());
        return new Host(granted.name(), host.user(), host.port(), slots, host.maxSlots(), host.local());
    }

    private HostList dashHost(List<String> values, @Nullable HostList pool) {
        HostList list = new HostList("--host", names);
        for (String item : String.join(",", values).split(",", -1)) {
            if (!item.isBlank()) {
                list.add(mention(item.strip(), pool));
            }
        }
        if (list.isEmpty()) {
            throw new VerbenaException("--host names no host.", "Give a list such as n1,n2:4.");
        }
        for (Host host : list.hosts()) {
            list.replace(withinAllocation(host, "--host"));
        }
        return list;
    }

    /** Reads {@code [user@]host[:slots]}. An IPv6 address takes a count only when it stands in brackets. */
    private Host mention(String item, @Nullable HostList pool) {
        int colon = item.lastIndexOf(':');
        boolean counted = colon > 0 && (item.indexOf(':') == colon || item.charAt(colon - 1) == ']');
        String count = counted ? item.substring(colon + 1) : "1";
        boolean detect = count.equals("*") || count.equalsIgnoreCase("auto");
        int slots = detect ? Host.DETECT : Limits.number(count, 0, Limits.RANKS, "--host " + item + ": the slot count");
        String name = counted ? item.substring(0, colon) : item;
        if (pool == null) {
            return names.parse(name, slots, "--host");
        }
        Host asked = HostList.isRelative(name) ? pool.relative(name, "--host") : names.parse(name, slots, "--host");
        Host known = pool.require(asked, "--host");
        String user = asked.user() != null ? asked.user() : known.user();
        return new Host(
                known.name(), user, known.port(), detect ? known.slots() : slots, known.maxSlots(), known.local());
    }
}
