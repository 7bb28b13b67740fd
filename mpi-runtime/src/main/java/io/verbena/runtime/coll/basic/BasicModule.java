package io.verbena.runtime.coll.basic;

import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.CollModule;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.coll.Neighbors;
import io.verbena.runtime.coll.Operand;
import io.verbena.runtime.coll.algorithm.Allgather;
import io.verbena.runtime.coll.algorithm.Allreduce;
import io.verbena.runtime.coll.algorithm.Alltoall;
import io.verbena.runtime.coll.algorithm.Barrier;
import io.verbena.runtime.coll.algorithm.Bcast;
import io.verbena.runtime.coll.algorithm.Gather;
import io.verbena.runtime.coll.algorithm.Reduce;
import io.verbena.runtime.coll.algorithm.ReduceScatter;
import io.verbena.runtime.coll.algorithm.Scan;
import io.verbena.runtime.coll.algorithm.Scatter;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.coll.schedule.Lane;
import io.verbena.runtime.coll.schedule.Tree;

/** Direct messages and binomial trees. */
final class BasicModule implements CollModule {
    private final CollGroup group;

    BasicModule(CollGroup group) {
        this.group = group;
    }

    @Override
    public Plan plan(Call call) {
        Lane lane = call.schedule().lane();
        if (group.remoteSize() > 0) {
            BetweenGroups.plan(lane, call, group.remoteSize());
        } else {
            withinGroup(lane, call);
        }
        return Plan.COMPLETE;
    }

    private void withinGroup(Lane lane, Call call) {
        Operand send = call.send();
        Operand receive = call.receive();
        long in = send.place();
        long out = receive.place();
        switch (call.kind()) {
            case BARRIER -> Barrier.tree(lane, Tree.Shape.NOMIAL);
            case BCAST -> Bcast.binomial(lane, out, receive.bytes(), call.root());
            case GATHER, GATHERV -> Gather.linear(lane, in, send.bytes(), out, receive.blocks(), call.root(), false);
            case SCATTER, SCATTERV -> Scatter.linear(lane, in, send.blocks(), out, receive.bytes(), call.root(), true);
            case ALLGATHER, ALLGATHERV -> {
                lane.deliver(in, send.bytes(), receive.at(lane.rank()), receive.size(lane.rank()));
                Allgather.ring(lane, out, receive.blocks());
            }
            case ALLTOALL, ALLTOALLV, ALLTOALLW ->
                Alltoall.direct(lane, in, send.blocks(), out, receive.blocks(), lane.size());
            case REDUCE -> Reduce.binomial(lane, in, out, send.bytes(), call.root());
            case ALLREDUCE -> Allreduce.throughRoot(lane, Tree.Shape.NOMIAL, in, out, send.bytes(), 0);
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> ReduceScatter.throughRoot(lane, in, out, send.blocks());
            case SCAN, EXSCAN -> Scan.linear(lane, in, out, send.bytes(), call.kind() == Collective.EXSCAN);
            case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLTOALL -> amongNeighbors(lane, call, call.neighbors());
        }
    }

    private static void amongNeighbors(Lane lane, Call call, Neighbors neighbors) {
        int[] sources = neighbors.sources();
        for (int i = 0; i < sources.length; i++) {
            if (sources[i] >= 0) {
                lane.receiveBlock(
                        sources[i], call.receive().at(i), call.receive().size(i));
            }
        }
        int[] destinations = neighbors.destinations();
        for (int i = 0; i < destinations.length; i++) {
            // Where a dimension's two neighbours are one process, it expects first what was sent upwards.
            int edge = neighbors.cartesian() ? i ^ 1 : i;
            int block = call.kind() == Collective.NEIGHBOR_ALLGATHER ? 0 : edge;
            if (destinations[edge] >= 0) {
                lane.sendBlock(
                        destinations[edge], call.send().at(block), call.send().size(block));
            }
        }
    }

    @Override
    public String describe(Call call) {
        return "basic";
    }
}
