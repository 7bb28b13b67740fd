package io.verbena.launcher.placement;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.topology.CpuSet;
import io.verbena.platform.topology.Level;
import io.verbena.platform.topology.Topology;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Lines of the form {@code rank <n>=<host> slot=[<socket>:]<cores>}, one for each rank from 0. */
record Rankfile(Path file, List<Rankfile.Entry> entries) {
    private static final String FORM = "Write each line as: rank <n>=<host> slot=<cores>, or slot=<socket>:<cores>,"
            + " with numbers such as 0-2 or 0,1";

    /** @param slot the text after {@code slot=}, or empty to leave the rank unbound */
    record Entry(String host, String slot, String where) {
        /** The CPUs that the entry names on its host; {@code unit} is what the numbers count. */
        CpuSet cpus(Topology topology, Level unit, String hostName) {
            CpuSet cpus = CpuSet.EMPTY;
            for (String item : items(slot)) {
                int colon = item.indexOf(':');
                List<CpuSet> scopes = colon < 0
                        ? List.of(topology.cpus())
                        : pick(item.substring(0, colon), topology.objects(Level.SOCKET), "socket", hostName);
                for (CpuSet scope : scopes) {
                    String owner = colon < 0 ? hostName : "that socket of " + hostName;
                    for (CpuSet cpu :
                            pick(item.substring(colon + 1), topology.objectsIn(unit, scope), unit.keyword(), owner)) {
                        cpus = cpus.union(cpu);
                    }
                }
            }
            return cpus;
        }

        private List<CpuSet> pick(String numbers, List<CpuSet> objects, String kind, String owner) {
            if (numbers.equals("*")) {
                return objects;
            }
            List<CpuSet> picked = new ArrayList<>();
            for (int number : CpuSet.parseInOrder(numbers)) {
                if (number >= objects.size()) {
                    throw new VerbenaException(
                            where + ": there is no " + kind + " " + number + " on " + owner + ".",
                            "Use a logical number from 0 to " + (objects.size() - 1) + ".");
                }
                picked.add(objects.get(number));
            }
            return picked;
        }
    }

    static Rankfile read(Path file) {
        Map<Integer, Entry> byRank = new TreeMap<>();
        for (HostfileLine line : HostfileLine.readAll(file)) {
            List<String> words = line.words();
            String[] rankAndHost =
                    words.size() < 2 ? new String[0] : words.get(1).split("=", 2);
            String rest = String.join(" ", words.subList(Math.min(2, words.size()), words.size()));
            String[] slot = rest.replace(", ", ",").replace("; ", ";").split("=", 2);
            boolean slotValid = slot.length == 2
                    && (slot[0].equalsIgnoreCase("slot") || slot[0].equalsIgnoreCase("slots"))
                    && isSlotList(slot[1]);
            if (!words.getFirst().equalsIgnoreCase("rank")
                    || rankAndHost.length != 2
                    || !(rest.isEmpty() || slotValid)) {
                throw new VerbenaException(
                        line.where() + ": \"" + String.join(" ", words) + "\" is not understood.", FORM);
            }
            int rank = JobLimits.number(rankAndHost[0], 0, JobLimits.RANKS - 1, line.where() + ": the rank");
            Entry earlier = byRank.put(rank, new Entry(rankAndHost[1], slotValid ? slot[1] : "", line.where()));
            if (earlier != null) {
                throw new VerbenaException(
                        line.where() + ": rank " + rank + " was already placed by " + earlier.where() + ".",
                        "Give each rank one line.");
            }
        }
        for (int rank = 0; rank < Math.max(1, byRank.size()); rank++) {
            if (!byRank.containsKey(rank)) {
                throw missing(file, rank);
            }
        }
        return new Rankfile(file, List.copyOf(byRank.values()));
    }

    static VerbenaException missing(Path file, int rank) {
        return new VerbenaException(
                "The rankfile " + file + " has no line for rank " + rank + ".",
                "Give every rank from 0 a line, such as: rank " + rank + "=host slot=0");
    }

    /** Splits {@code 0:0,1;1:0} at semicolons, and {@code 0:0,1,1:0} where a second socket starts. */
    private static List<String> items(String slot) {
        List<String> items = new ArrayList<>();
        for (String group : slot.split(";", -1)) {
            StringBuilder item = new StringBuilder();
            boolean hasSocket = false;
            for (String piece : group.split(",", -1)) {
                if (hasSocket && piece.contains(":")) {
                    items.add(item.substring(1));
                    item.setLength(0);
                }
                hasSocket |= piece.contains(":");
                item.append(',').append(piece);
            }
            items.add(item.substring(1));
        }
        return items;
    }

    private static boolean isSlotList(String slot) {
        for (String item : items(slot)) {
            for (String numbers : item.split(":", 2)) {
                try {
                    if (!numbers.equals("*") && CpuSet.parse(numbers).isEmpty()) {
                        return false;
                    }
                } catch (IllegalArgumentException e) {
                    return false;
                }
            }
        }
        return true;
    }
}
