package io.verbena.runtime.comm;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** The standard's operations on groups. Those that take ranks check them. */
public final class Groups {
    /** How alike two groups or communicators are, most alike first. */
    public enum Likeness {
        IDENTICAL(0),
        CONGRUENT(1),
        SIMILAR(2),
        UNEQUAL(3);

        private final int code;

        Likeness(int code) {
            this.code = code;
        }

        public int code() {
            return code;
        }
    }

    private Groups() {}

    public static Likeness compare(ProcessGroup a, ProcessGroup b) {
        if (a.size() != b.size()) {
            return Likeness.UNEQUAL;
        }
        Likeness likeness = Likeness.IDENTICAL;
        for (int rank = 0; rank < a.size(); rank++) {
            if (a.peerId(rank) != b.peerId(rank)) {
                if (!b.contains(a.peerId(rank))) {
                    return Likeness.UNEQUAL;
                }
                likeness = Likeness.SIMILAR;
            }
        }
        return likeness;
    }

    @SuppressWarnings("ReferenceEquality") // A communicator is identical only to itself.
    public static Likeness compare(CommCore a, CommCore b) {
        if (a == b) {
            return Likeness.IDENTICAL;
        }
        if (a.isInter() != b.isInter()) {
            return Likeness.UNEQUAL;
        }
        return Collections.max(List.of(
                Likeness.CONGRUENT,
                compare(a.local().group(), b.local().group()),
                compare(a.remote().group(), b.remote().group())));
    }

    public static ProcessGroup union(ProcessGroup a, ProcessGroup b) {
        ProcessGroup rest = difference(b, a);
        int[] ids = new int[a.size() + rest.size()];
        for (int rank = 0; rank < ids.length; rank++) {
            ids[rank] = rank < a.size() ? a.peerId(rank) : rest.peerId(rank - a.size());
        }
        return ProcessGroup.of(ids);
    }

    public static ProcessGroup intersection(ProcessGroup a, ProcessGroup b) {
        return filter(a, b, true);
    }

    public static ProcessGroup difference(ProcessGroup a, ProcessGroup b) {
        return filter(a, b, false);
    }

    public static ProcessGroup include(ProcessGroup group, int[] ranks) {
        BitSet seen = new BitSet();
        for (int rank : ranks) {
            checkRank(group, rank);
            if (seen.get(rank)) {
                throw new MpiError(ErrorClass.RANK, "rank " + rank + " is listed twice");
            }
            seen.set(rank);
        }
        return group.select(ranks);
    }

    public static ProcessGroup exclude(ProcessGroup group, int[] ranks) {
        return difference(group, include(group, ranks));
    }

    /** The ranks that triples of first rank, last rank and stride stand for. */
    public static int[] expand(ProcessGroup group, int[][] ranges) {
        int[] ranks = new int[group.size()];
        int count = 0;
        for (int[] range : ranges) {
            if (range == null || range.length != 3 || range[2] == 0) {
                throw new MpiError(
                        ErrorClass.ARG,
                        "the range " + Arrays.toString(range)
                                + " is not {first, last, stride} with a stride other than 0");
            }
            long steps = Math.floorDiv((long) range[1] - range[0], range[2]);
            if (steps < 0) {
                throw new MpiError(
                        ErrorClass.ARG, "the stride of range " + Arrays.toString(range) + " leads away from its end");
            }
            for (int step = 0; step <= steps; step++) {
                int rank = range[0] + step * range[2];
                checkRank(group, rank);
                if (count == ranks.length) {
                    throw new MpiError(ErrorClass.RANK, "the ranges list some rank twice");
                }
                ranks[count++] = rank;
            }
        }
        return Arrays.copyOf(ranks, count);
    }

    /** The ranks in {@code to} of some members of {@code from}. */
    public static int[] translate(ProcessGroup from, int[] ranks, ProcessGroup to) {
        int[] translated = new int[ranks.length];
        for (int i = 0; i < ranks.length; i++) {
            if (ranks[i] == CommCore.PROC_NULL) {
                translated[i] = CommCore.PROC_NULL;
            } else {
                checkRank(from, ranks[i]);
                translated[i] = to.rankOf(from.peerId(ranks[i]));
            }
        }
        return translated;
    }

    /** The ranks in a communicator or a window of a group's members, all of which must be in it. */
    public static int[] ranksIn(ProcessGroup whole, ProcessGroup members, String wholeName) {
        int[] ranks = new int[members.size()];
        for (int rank = 0; rank < ranks.length; rank++) {
            ranks[rank] = whole.rankOf(members.peerId(rank));
            if (ranks[rank] == ProcessGroup.UNDEFINED) {
                throw new MpiError(ErrorClass.GROUP, "rank " + rank + " of the group is not in the " + wholeName);
            }
        }
        return ranks;
    }

    public static void checkRank(ProcessGroup group, int rank) {
        if (rank < 0 || rank >= group.size()) {
            throw badRank(group, rank);
        }
    }

    private static MpiError badRank(ProcessGroup group, int rank) {
        return new MpiError(
                ErrorClass.RANK,
                "there is no rank " + rank + "; "
                        + (group.size() == 0 ? "the group is empty" : "ranks run from 0 to " + (group.size() - 1)));
    }

    private static ProcessGroup filter(ProcessGroup group, ProcessGroup other, boolean keepCommon) {
        int[] ids = new int[group.size()];
        int count = 0;
        for (int rank = 0; rank < group.size(); rank++) {
            if (other.contains(group.peerId(rank)) == keepCommon) {
                ids[count++] = group.peerId(rank);
            }
        }
        return ProcessGroup.of(Arrays.copyOf(ids, count));
    }
}
