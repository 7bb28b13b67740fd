package io.verbena.runtime.comm;

import io.verbena.platform.jit.Inline;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An ordered set of processes, each named by its {@link io.verbena.spi.job.Peer#id()}. Immutable. Evenly spaced ids,
 * such as those of a whole job, take no memory per member.
 */
public final class ProcessGroup {
    /** The rank of a process that is no member; {@code MPI_UNDEFINED}. */
    public static final int UNDEFINED = -32766;

    public static final ProcessGroup EMPTY = range(0, 0);

    private final int size;
    private final int first;
    private final int stride;
    private final int @Nullable [] ids;
    /** Id in the high half and rank in the low, sorted. Made on first use. */
    private long @Nullable [] byId;

    private ProcessGroup(int size, int first, int stride, int @Nullable [] ids) {
        this.size = size;
        this.first = first;
        this.stride = stride;
        this.ids = ids;
    }

    public static ProcessGroup range(int firstId, int size) {
        return new ProcessGroup(size, firstId, 1, null);
    }

    /** Takes over an array of distinct ids. */
    public static ProcessGroup of(int[] ids) {
        if (ids.length < 2) {
            return ids.length == 0 ? EMPTY : range(ids[0], 1);
        }
        int stride = ids[1] - ids[0];
        for (int rank = 2; rank < ids.length; rank++) {
            if (ids[rank] - ids[rank - 1] != stride) {
                return new ProcessGroup(ids.length, 0, 0, ids);
            }
        }
        return new ProcessGroup(ids.length, ids[0], stride, null);
    }

    public int size() {
        return size;
    }

    /** The id of a rank that is known to be in range. */
    @Inline
    public int peerId(int rank) {
        return ids == null ? first + rank * stride : ids[rank];
    }

    /** The rank of a process, or {@link #UNDEFINED}. */
    public int rankOf(int peerId) {
        if (ids == null) {
            int rank = (peerId - first) / stride;
            return rank >= 0 && rank < size && peerId(rank) == peerId ? rank : UNDEFINED;
        }
        long[] index = index();
        int at = Arrays.binarySearch(index, (long) peerId << Integer.SIZE);
        at = at < 0 ? -at - 1 : at;
        return at < size && index[at] >> Integer.SIZE == peerId ? (int) index[at] : UNDEFINED;
    }

    public boolean contains(int peerId) {
        return rankOf(peerId) != UNDEFINED;
    }

    /** The members with these ranks, which are known to be distinct and in range. */
    public ProcessGroup select(int[] ranks) {
        int[] chosen = new int[ranks.length];
        for (int i = 0; i < ranks.length; i++) {
            chosen[i] = peerId(ranks[i]);
        }
        return of(chosen);
    }

    private long[] index() {
        if (byId == null) {
            long[] index = new long[size];
            for (int rank = 0; rank < size; rank++) {
                index[rank] = (long) peerId(rank) << Integer.SIZE | rank;
            }
            Arrays.sort(index);
            byId = index;
        }
        return byId;
    }
}
