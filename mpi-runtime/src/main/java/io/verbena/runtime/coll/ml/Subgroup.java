package io.verbena.runtime.coll.ml;

import io.verbena.runtime.coll.bcol.Steps;
import io.verbena.runtime.coll.schedule.Lane;
import io.verbena.runtime.coll.schedule.Schedule;

/** The ranks that this process works with on one level, in ascending order. The first leads them on the next. */
final class Subgroup {
    final int level;
    final String grouping;
    final int[] members;
    final int own;

    /** For each member, how many ranks it stands for here, itself included. */
    final int[] weights;

    /** Whether no level is above it. */
    final boolean top;

    Steps steps;

    Subgroup(int level, String grouping, int[] members, int own, int[] weights, boolean top, Steps steps) {
        this.level = level;
        this.grouping = grouping;
        this.members = members;
        this.own = own;
        this.weights = weights;
        this.top = top;
        this.steps = steps;
    }

    Lane lane(Schedule schedule, int index) {
        return schedule.lane(index, members, own);
    }
}
