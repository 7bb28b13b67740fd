package io.verbena.runtime.coll.ml;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.coll.algorithm.Allgather;
import io.verbena.runtime.coll.bcol.BcolComponent;
import io.verbena.runtime.coll.bcol.MessageComponent;
import io.verbena.runtime.coll.bcol.Steps;
import io.verbena.runtime.coll.sbgp.SbgpComponent;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.coll.schedule.Lane;
import io.verbena.runtime.coll.schedule.Schedule;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds a communicator's hierarchies, as the first steps of the call that needs them, so that it never blocks. The
 * ranks gather each other's keys, and then each subgroup sets itself up.
 */
final class HierarchyDiscovery {
    private final MlProvider provider;
    private final CollGroup group;
    private final List<SbgpComponent> groupings = new ArrayList<>();
    private final List<Hierarchy> distinct = new ArrayList<>();
    private final Map<Collective, Hierarchy> byKind = new EnumMap<>(Collective.class);
    private final long[] keys;
    private int phase;

    HierarchyDiscovery(MlProvider provider, CollGroup group) {
        this.provider = provider;
        this.group = group;
        for (Levels levels : provider.levels()) {
            for (SbgpComponent grouping : levels.groupings) {
                if (!groupings.contains(grouping)) {
                    groupings.add(grouping);
                }
            }
        }
        keys = new long[group.size() * groupings.size()];
    }

    /** Writes the next phase's steps, or returns false if there is none. */
    boolean plan(Schedule schedule) {
        if (phase == 0) {
            gatherKeys(schedule);
        } else if (phase <= Steps.SET_UP_PHASES) {
            if (phase == 1) {
                divide();
            }
            for (int i = 0; i < distinct.size(); i++) {
                for (Subgroup subgroup : distinct.get(i).subgroups) {
                    subgroup.steps.setUp(subgroup.lane(schedule, i * Levels.MOST + subgroup.level), phase - 1);
                }
            }
        } else {
            finish();
            return false;
        }
        phase++;
        return true;
    }

    private void gatherKeys(Schedule schedule) {
        for (int i = 0; i < groupings.size(); i++) {
            keys[group.rank() * groupings.size() + i] = provider.keyOf(groupings.get(i));
        }
        Lane lane = schedule.lane();
        Allgather.bruck(
                lane,
                schedule.place(Memory.of(MemorySegment.ofArray(keys))),
                lane.parts().even(group.size(), (long) groupings.size() * Long.BYTES));
    }

    private void divide() {
        Map<Levels, Hierarchy> made = new HashMap<>();
        for (int i = 0; i < Levels.KINDS.size(); i++) {
            Levels levels = provider.levels().get(i);
            Hierarchy hierarchy = made.get(levels);
            if (hierarchy == null) {
                hierarchy = new Hierarchy(provider, levels, keysByLevel(levels), group.rank(), group.largestCall());
                made.put(levels, hierarchy);
                distinct.add(hierarchy);
            }
            byKind.put(Levels.KINDS.get(i), hierarchy);
        }
    }

    private long[][] keysByLevel(Levels levels) {
        long[][] byLevel = new long[levels.groupings.size()][group.size()];
        for (int level = 0; level < byLevel.length; level++) {
            int column = groupings.indexOf(levels.groupings.get(level));
            for (int rank = 0; rank < group.size(); rank++) {
                byLevel[level][rank] = keys[rank * groupings.size() + column];
            }
        }
        return byLevel;
    }

    private void finish() {
        for (Hierarchy hierarchy : distinct) {
            for (Subgroup subgroup : hierarchy.subgroups) {
                if (!subgroup.steps.finishSetUp()) {
                    subgroup.steps = provider.factoryOf(new MessageComponent())
                            .create(subgroup.members.length, subgroup.own, group.largestCall());
                }
            }
        }
    }

    /** Valid once {@link #plan} has returned false. */
    Map<Collective, Hierarchy> hierarchies() {
        return byKind;
    }

    /** The largest element that every level can reduce, if no host has more than so many ranks. */
    long largestElement(int fullestHost) {
        long largest = Long.MAX_VALUE;
        for (Levels levels : provider.levels()) {
            for (BcolComponent carrier : levels.carriers) {
                largest = Math.min(largest, provider.factoryOf(carrier).largestElement(fullestHost));
            }
        }
        return largest;
    }

    void close() {
        for (Hierarchy hierarchy : distinct) {
            for (Subgroup subgroup : hierarchy.subgroups) {
                subgroup.steps.close();
            }
        }
    }
}
