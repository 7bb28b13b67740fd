package io.verbena.runtime.coll.bcol;

import io.verbena.runtime.coll.algorithm.Allgather;
import io.verbena.runtime.coll.algorithm.Allreduce;
import io.verbena.runtime.coll.algorithm.Barrier;
import io.verbena.runtime.coll.algorithm.Bcast;
import io.verbena.runtime.coll.algorithm.Gather;
import io.verbena.runtime.coll.algorithm.Reduce;
import io.verbena.runtime.coll.schedule.Blocks;
import io.verbena.runtime.coll.schedule.Lane;
import io.verbena.runtime.coll.schedule.Tree;

/** Steps made of the algorithms over messages. They have no state, so all subgroups share them. */
final class MessageSteps implements Steps, BcolComponent.Factory {
    private final long small;
    private final int fewRanks;

    MessageSteps(long small, int fewRanks) {
        this.fewRanks = fewRanks;
        this.small = small;
    }

    @Override
    public Steps create(int size, int own, long largestCall) {
        return this;
    }

    @Override
    public String name() {
        return MessageComponent.NAME;
    }

    @Override
    public void barrier(Lane lane) {
        Barrier.bruck(lane);
    }

    @Override
    public void fanIn(Lane lane) {
        Barrier.fanIn(lane, lane.tree(Tree.Shape.NOMIAL, 2, 0));
    }

    @Override
    public void fanOut(Lane lane) {
        Barrier.fanOut(lane, lane.tree(Tree.Shape.NOMIAL, 2, 0));
    }

    @Override
    public void bcast(Lane lane, long data, long bytes, int root) {
        Bcast.binomial(lane, data, bytes, root);
        lane.reuseScratch();
    }

    @Override
    public void reduce(Lane lane, long in, long out, long bytes, int root) {
        Reduce.binomial(lane, in, out, bytes, root);
        lane.reuseScratch();
    }

    @Override
    public void allreduce(Lane lane, long in, long out, long bytes) {
        if (bytes <= small) {
            Allreduce.recursiveDoubling(lane, in, out, bytes);
        } else if (lane.size() <= fewRanks) {
            Allreduce.direct(lane, in, out, bytes);
        } else if (Integer.bitCount(lane.size()) == 1 || bytes / lane.size() <= small) {
            Allreduce.rabenseifner(lane, in, out, bytes);
        } else {
            Allreduce.ring(lane, in, out, bytes, 0);
        }
        lane.reuseScratch();
    }

    @Override
    public void gather(Lane lane, long data, Blocks blocks) {
        Gather.linear(lane, data + blocks.offset(lane.rank()), blocks.size(lane.rank()), data, blocks, 0, false);
        lane.reuseScratch();
    }

    @Override
    public void allgather(Lane lane, long data, Blocks blocks) {
        if (blocks.isPacked()) {
            Allgather.bruck(lane, data, blocks);
        } else {
            Allgather.ring(lane, data, blocks);
        }
        lane.reuseScratch();
    }
}
