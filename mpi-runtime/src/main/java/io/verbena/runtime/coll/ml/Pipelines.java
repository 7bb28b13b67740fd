package io.verbena.runtime.coll.ml;

import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.coll.Operand;
import io.verbena.runtime.coll.bcol.Steps;
import io.verbena.runtime.coll.schedule.Blocks;
import io.verbena.runtime.coll.schedule.Lane;
import io.verbena.runtime.coll.schedule.Schedule;

/**
 * Chains the levels of a hierarchy. Each level has a lane of its own in each direction, and takes a segment as soon as
 * the lane before has marked it, so all levels work at once.
 *
 * <pre>
 * host, up      | reduce 1 | reduce 2 | reduce 3 |
 * between hosts            | allreduce 1 | allreduce 2 | allreduce 3 |
 * host, down                             | bcast 1 |   | bcast 2 |   | bcast 3 |
 * </pre>
 */
final class Pipelines {
    private final int rank;
    private final long segment;
    private final long batch;
    private final Blocks blocks = new Blocks();

    /** The lanes that a segment passes through in turn, and the subgroup of each. */
    private final Lane[] lanes = new Lane[2 * Levels.MOST];

    private final Subgroup[] subgroups = new Subgroup[lanes.length];
    private int stages;

    /** How many stages lead upwards; the next is the top, if this process is in it. */
    private int rising;

    Pipelines(int rank, long segment, long batch) {
        this.rank = rank;
        this.segment = segment;
        this.batch = batch;
    }

    /** Plans the call's next batch, and returns whether that was the last. */
    boolean plan(Hierarchy hierarchy, Call call) {
        Collective kind = call.kind();
        if (kind == Collective.BARRIER) {
            barrier(hierarchy, call.schedule());
            return true;
        }
        long unit = call.schedule().elementBytes();
        int copies = kind == Collective.ALLGATHER ? hierarchy.order.length : 1;
        long bytes = kind == Collective.BCAST || kind == Collective.ALLGATHER
                ? call.receive().size(0)
                : call.send().bytes();
        long from = call.planned();
        long piece = bytes;
        long to = bytes;
        if (bytes * copies > segment) {
            piece = Math.max(1, (hierarchy.isFlat() ? batch : segment) / copies / unit) * unit;
            to = Math.min(bytes, from + (hierarchy.isFlat() ? piece : batch / segment * piece));
        }
        if (kind == Collective.ALLREDUCE) {
            allreduce(hierarchy, call, from, to, piece);
        } else if (kind == Collective.ALLGATHER) {
            allgather(hierarchy, call, from, to, piece);
        } else if (kind == Collective.BCAST) {
            bcast(hierarchy, call, from, to, piece);
        } else {
            reduce(hierarchy, call, from, to, piece);
        }
        call.setPlanned(to);
        return to == bytes;
    }

    private void barrier(Hierarchy hierarchy, Schedule schedule) {
        upAndDown(hierarchy, schedule);
        for (int stage = 0; stage < stages; stage++) {
            Steps steps = subgroups[stage].steps;
            Lane lane = enter(stage);
            if (stage < rising) {
                steps.fanIn(lane);
            } else if (subgroups[stage].top) {
                steps.barrier(lane);
            } else {
                steps.fanOut(lane);
            }
        }
    }

    private void allreduce(Hierarchy hierarchy, Call call, long from, long to, long piece) {
        upAndDown(hierarchy, call.schedule());
        for (long at = from; at < to; at += piece) {
            long length = Math.min(piece, to - at);
            long out = call.receive().place() + at;
            for (int stage = 0; stage < stages; stage++) {
                Steps steps = subgroups[stage].steps;
                long in = stage == 0 ? call.send().place() + at : out;
                Lane lane = enter(stage);
                if (stage < rising) {
                    steps.reduce(lane, in, out, length, 0);
                } else if (subgroups[stage].top) {
                    steps.allreduce(lane, in, out, length);
                } else {
                    steps.bcast(lane, out, length, 0);
                }
            }
        }
    }

    /** A segment is a piece of every rank's block. With several levels it is put together in the hierarchy's order. */
    private void allgather(Hierarchy hierarchy, Call call, long from, long to, long piece) {
        upAndDown(hierarchy, call.schedule());
        Operand send = call.send();
        Operand receive = call.receive();
        int size = hierarchy.order.length;
        if (from == 0) {
            lanes[0].deliver(send.place(), send.bytes(), receive.at(rank), receive.size(rank));
        }
        if (hierarchy.isFlat()) {
            blocks.clear();
            for (int other = 0; other < size; other++) {
                blocks.add(receive.blocks().offset(other), to - from);
            }
            subgroups[0].steps.allgather(lanes[0], receive.place() + from, blocks);
            return;
        }
        long staging = call.schedule().scratch((to - from) * size);
        for (long at = from; at < to; at += piece) {
            long length = Math.min(piece, to - at);
            long all = staging + (at - from) * size;
            lanes[0].copy(receive.at(rank) + at, all + hierarchy.positions[rank] * length, length);
            for (int stage = 0; stage < stages; stage++) {
                Subgroup subgroup = subgroups[stage];
                Lane lane = enter(stage);
                if (stage < rising) {
                    subgroup.steps.gather(
                            lane, all + hierarchy.positions[subgroup.members[0]] * length, shares(subgroup, length));
                } else if (subgroup.top) {
                    subgroup.steps.allgather(lane, all, shares(subgroup, length));
                } else {
                    subgroup.steps.bcast(lane, all, size * length, 0);
                }
            }
            for (int position = 0; position < size; position++) {
                int other = hierarchy.order[position];
                lanes[stages - 1].copy(all + position * length, receive.at(other) + at, other == rank ? 0 : length);
            }
        }
    }

    private Blocks shares(Subgroup subgroup, long length) {
        blocks.clear();
        for (int weight : subgroup.weights) {
            blocks.add(blocks.total(), weight * length);
        }
        return blocks;
    }

    private void bcast(Hierarchy hierarchy, Call call, long from, long to, long piece) {
        towardsRoot(hierarchy, call);
        for (long at = from; at < to; at += piece) {
            for (int stage = stages - 1; stage >= 0; stage--) {
                if (stage < stages - 1 && rank != call.root()) {
                    lanes[stage].follow(lanes[stages - 1]);
                }
                Subgroup subgroup = subgroups[stage];
                subgroup.steps.bcast(
                        lanes[stage],
                        call.receive().place() + at,
                        Math.min(piece, to - at),
                        hierarchy.towards(subgroup, call.root()));
                lanes[stage].mark();
            }
        }
    }

    private void reduce(Hierarchy hierarchy, Call call, long from, long to, long piece) {
        towardsRoot(hierarchy, call);
        long sums = rank == call.root()
                ? call.receive().place() + from
                : call.schedule().scratch(stages > 1 ? to - from : 0);
        for (long at = from; at < to; at += piece) {
            long sum = sums + at - from;
            for (int stage = 0; stage < stages; stage++) {
                Subgroup subgroup = subgroups[stage];
                subgroup.steps.reduce(
                        enter(stage),
                        stage == 0 ? call.send().place() + at : sum,
                        sum,
                        Math.min(piece, to - at),
                        hierarchy.towards(subgroup, call.root()));
            }
        }
    }

    /** Has a stage's lane wait for all that the stage before has been given so far. */
    private Lane enter(int stage) {
        if (stage > 0) {
            lanes[stage - 1].mark();
            lanes[stage].follow(lanes[stage - 1]);
        }
        return lanes[stage];
    }

    /** Up through this process's subgroups, and down again through all but the top. */
    private void upAndDown(Hierarchy hierarchy, Schedule schedule) {
        Subgroup[] own = hierarchy.subgroups;
        stages = 0;
        rising = own[own.length - 1].top ? own.length - 1 : own.length;
        for (Subgroup subgroup : own) {
            addStage(subgroup, subgroup.lane(schedule, subgroup.level));
        }
        for (int i = rising - 1; i >= 0; i--) {
            addStage(own[i], own[i].lane(schedule, 2 * Levels.MOST - 1 - own[i].level));
        }
    }

    /** The subgroups in which this process is nearest to the root, and last the one through which it reaches it. */
    private void towardsRoot(Hierarchy hierarchy, Call call) {
        Subgroup[] own = hierarchy.subgroups;
        stages = 0;
        for (Subgroup subgroup : own) {
            int stage = hierarchy.towards(subgroup, call.root()) == subgroup.own ? stages++ : own.length - 1;
            subgroups[stage] = subgroup;
            lanes[stage] = subgroup.lane(call.schedule(), subgroup.level);
        }
        stages = own.length;
    }

    private void addStage(Subgroup subgroup, Lane lane) {
        subgroups[stages] = subgroup;
        lanes[stages++] = lane;
    }
}
