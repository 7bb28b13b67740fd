package io.verbena.btl.openib.select;

import java.util.List;

/** Partition keys: 15 bits name the partition, and the top bit says that the port is a full member, not a limited one. */
public final class Pkeys {
    public static final int FULL_MEMBER = 0x8000;

    /** Full membership of the default partition, which stands for a port that has no table. */
    static final int DEFAULT = 0xffff;

    private Pkeys() {}

    /** Limited members talk only to full ones. */
    static boolean match(int first, int second) {
        return partition(first) == partition(second) && ((first | second) & FULL_MEMBER) != 0;
    }

    /** The place in a port's table of the wanted partition, or -1; for partition 0, of the first full membership. */
    static int indexOf(List<Integer> table, int wanted) {
        if (partition(wanted) != 0) {
            int asFullMember = table.indexOf(wanted | FULL_MEMBER);
            return asFullMember >= 0 ? asFullMember : table.indexOf(partition(wanted));
        }
        for (int index = 0; index < table.size(); index++) {
            if (table.get(index) > FULL_MEMBER) {
                return index;
            }
        }
        return 0;
    }

    private static int partition(int pkey) {
        return pkey & ~FULL_MEMBER;
    }
}
