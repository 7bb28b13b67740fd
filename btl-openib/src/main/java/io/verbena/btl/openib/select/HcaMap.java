package io.verbena.btl.openib.select;

import io.verbena.btl.openib.config.PortParams;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Deals a host's HCAs to its ranks. */
public final class HcaMap {
    /** As a group's size or its ranks, no limit. */
    static final int UNLIMITED = -1;

    private HcaMap() {}

    /** Refuses the limits that would leave a rank with nothing. */
    public static void check(Settings settings) {
        for (Param<Integer> limit : List.of(PortParams.MAX_NUM_HCAS, PortParams.PROCS_PER_HCA, PortParams.MAX_BTLS)) {
            if (settings.get(limit) == 0) {
                throw settings.invalid(limit, "positive, or -1 for no limit");
            }
        }
    }

    /** The HCAs of a rank: never none, if the host has any. They form groups in name order, which ranks take in turn. */
    static List<String> assign(Collection<String> hcas, int groupSize, int ranksPerGroup, int localRank) {
        List<String> sorted = inNameOrder(hcas);
        if (groupSize == UNLIMITED || sorted.isEmpty()) {
            return sorted;
        }
        int groups = Math.ceilDiv(sorted.size(), groupSize);
        int first = (ranksPerGroup == UNLIMITED ? 0 : localRank / ranksPerGroup % groups) * groupSize;
        return sorted.subList(first, Math.min(first + groupSize, sorted.size()));
    }

    /** Sorts with runs of digits compared as numbers, so that mlx5_2 comes before mlx5_10. */
    static List<String> inNameOrder(Collection<String> names) {
        Map<String, String> byKey = new TreeMap<>();
        for (String name : names) {
            byKey.put(sortKey(name) + '\0' + name, name);
        }
        return List.copyOf(byKey.values());
    }

    /** Puts each number's length before it. */
    private static String sortKey(String name) {
        StringBuilder key = new StringBuilder();
        for (int at = 0; at < name.length(); ) {
            int end = at;
            while (end < name.length() && Character.isDigit(name.charAt(end))) {
                end++;
            }
            if (end == at) {
                key.append(name.charAt(at++));
            } else {
                String number = new BigInteger(name.substring(at, end)).toString();
                key.append('0').append((char) number.length()).append(number);
                at = end;
            }
        }
        return key.toString();
    }
}
