package io.verbena.runtime.coll.ml;

import io.verbena.runtime.coll.bcol.Steps;
import io.verbena.runtime.coll.sbgp.SbgpComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * A communicator's ranks, divided level by level. On each level the ranks that are left form subgroups by their keys,
 * and only the leader of each goes on to the next.
 */
final class Hierarchy {
    /** This process's subgroups of more than one rank, innermost first. It leads all but perhaps the last. */
    final Subgroup[] subgroups;

    /** The ranks in an order in which those under any leader are together, with the leader first. */
    final int[] order;

    /** Each rank's index in {@link #order}. */
    final int[] positions;

    /** For each rank, the last level that it is on, and who leads it there. */
    private final int[] lastLevels;

    private final int[] leaders;

    /** The keys are by level and then by rank. */
    Hierarchy(MlProvider provider, Levels levels, long[][] keys, int rank, long largestCall) {
        int size = keys[0].length;
        lastLevels = new int[size];
        leaders = new int[size];
        positions = new int[size];
        int[] weights = new int[size];
        Arrays.fill(lastLevels, Integer.MAX_VALUE);
        Arrays.fill(weights, 1);
        List<Subgroup> own = new ArrayList<>();
        for (int level = 0; level < keys.length; level++) {
            int[] members = lastLevels[rank] < level ? new int[0] : matching(keys[level], level, rank);
            int[] theirWeights = new int[members.length];
            for (int i = 0; i < members.length; i++) {
                theirWeights[i] = weights[members[i]];
            }
            merge(keys[level], level, weights);
            if (members.length > 1) {
                int index = Arrays.binarySearch(members, rank);
                Steps steps = provider.factoryOf(levels.carriers.get(level)).create(members.length, index, largestCall);
                own.add(new Subgroup(
                        level,
                        levels.groupings.get(level).name(),
                        members,
                        index,
                        theirWeights,
                        weights[members[0]] == size,
                        steps));
            }
        }
        subgroups = own.toArray(new Subgroup[0]);
        order = new int[size];
        for (int other = 0; other < size; other++) {
            // Until now a position counted from the rank's leader, whose rank is lower.
            positions[other] += positions[leaders[other]];
            order[positions[other]] = other;
        }
    }

    private int[] matching(long[] keys, int level, int rank) {
        int[] members = new int[keys.length];
        int count = 0;
        for (int other = 0; other < keys.length; other++) {
            if (lastLevels[other] >= level && keys[other] == keys[rank] && keys[rank] != SbgpComponent.ALONE) {
                members[count++] = other;
            }
        }
        return Arrays.copyOf(members, count);
    }

    private void merge(long[] keys, int level, int[] weights) {
        Map<Long, Integer> leaderByKey = new HashMap<>();
        for (int rank = 0; rank < keys.length; rank++) {
            if (lastLevels[rank] >= level && keys[rank] != SbgpComponent.ALONE) {
                Integer leader = leaderByKey.putIfAbsent(keys[rank], rank);
                if (leader != null) {
                    lastLevels[rank] = level;
                    leaders[rank] = leader;
                    positions[rank] = weights[leader];
                    weights[leader] += weights[rank];
                }
            }
        }
    }

    /** The member through which a subgroup reaches a root: the one that stands for it, or else the leader. */
    int towards(Subgroup subgroup, int root) {
        int rank = root;
        while (lastLevels[rank] < subgroup.level) {
            rank = leaders[rank];
        }
        return Math.max(0, Arrays.binarySearch(subgroup.members, rank));
    }

    /** Whether one subgroup holds every rank. */
    boolean isFlat() {
        return subgroups[0].members.length == order.length;
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ");
        for (Subgroup subgroup : subgroups) {
            text.add(subgroup.members.length + " by " + subgroup.grouping + " over " + subgroup.steps.name());
        }
        return text.toString();
    }
}
