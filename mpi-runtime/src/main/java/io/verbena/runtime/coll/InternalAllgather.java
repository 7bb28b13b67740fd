package io.verbena.runtime.coll;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.coll.algorithm.Allgather;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.coll.schedule.Lane;
import io.verbena.runtime.coll.schedule.Schedule;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * An allgather of a few ints, for the library's own agreements. Unlike an application's, it can span both groups of an
 * intercommunicator or only some ranks, and no component or setting changes its algorithm.
 */
public class InternalAllgather implements CollModule {
    /** The members, as a {@link Lane} names them. */
    private final int[] members;

    private final int own;
    private final int width;
    private final int[] values;
    private final int firstLocal;
    private final int firstRemote;

    /** Replaces the tag that the call's number would give, unless it is negative. */
    int tag = -1;

    /** Among all members. */
    public InternalAllgather(CollGroup group, int... contribution) {
        members = new int[group.size() + group.remoteSize()];
        firstLocal = group.isFirstSide() ? 0 : group.remoteSize();
        firstRemote = group.isFirstSide() ? group.size() : 0;
        for (int rank = 0; rank < members.length; rank++) {
            members[(firstLocal + rank) % members.length] = rank;
        }
        own = firstLocal + group.rank();
        width = contribution.length;
        values = new int[width * members.length];
        System.arraycopy(contribution, 0, values, own * width, width);
    }

    /** Of one int among some ranks, of which this process has index {@code own}. The tag tells concurrent ones apart. */
    public InternalAllgather(int[] ranks, int own, int tag, int contribution) {
        this.members = ranks;
        this.own = own;
        this.tag = tag;
        firstLocal = 0;
        firstRemote = 0;
        width = 1;
        values = new int[ranks.length];
        values[own] = contribution;
    }

    /** One of the ints of a member, once the call is done. */
    public final int get(boolean remote, int rank, int field) {
        return values[((remote ? firstRemote : firstLocal) + rank) * width + field];
    }

    /** Whether all members gave the same. */
    final boolean isUnanimous() {
        return Arrays.equals(values, 0, values.length - width, values, width, values.length);
    }

    @Override
    public Plan plan(Call call) {
        Schedule schedule = call.schedule();
        Lane lane = schedule.lane(0, members, own);
        Allgather.bruck(
                lane,
                schedule.place(Memory.of(MemorySegment.ofArray(values))),
                lane.parts().even(members.length, (long) width * Integer.BYTES));
        return Plan.COMPLETE;
    }

    @Override
    public final String describe(Call call) {
        return "bruck";
    }
}
