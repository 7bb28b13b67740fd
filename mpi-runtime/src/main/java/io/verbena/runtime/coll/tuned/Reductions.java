package io.verbena.runtime.coll.tuned;

import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.coll.Operand;
import io.verbena.runtime.coll.algorithm.Allreduce;
import io.verbena.runtime.coll.algorithm.Reduce;
import io.verbena.runtime.coll.algorithm.ReduceScatter;
import io.verbena.runtime.coll.algorithm.Scan;
import io.verbena.runtime.coll.schedule.Blocks;
import io.verbena.runtime.coll.schedule.Lane;
import io.verbena.runtime.coll.schedule.Tree;

/** What each algorithm's name means for the collectives that combine data. */
final class Reductions {
    private Reductions() {}

    static void reduce(Lane lane, Call call, AlgorithmChoice choice) {
        long in = call.send().place();
        long out = call.receive().place();
        long bytes = call.send().bytes();
        switch (choice.algorithm()) {
            case RABENSEIFNER -> Reduce.rabenseifner(lane, in, out, bytes, call.root());
            case IN_ORDER_BINARY ->
                Reduce.inOrder(lane, Tree.Shape.BALANCED, 2, in, out, bytes, call.root(), choice.segment());
            default ->
                Reduce.tree(lane, choice.shape(), choice.branches(), in, out, bytes, call.root(), choice.treeSegment());
        }
    }

    static void allreduce(Lane lane, Call call, Algorithm algorithm, long segment) {
        long in = call.send().place();
        long out = call.receive().place();
        long bytes = call.send().bytes();
        switch (algorithm) {
            case BASIC_LINEAR -> Allreduce.throughRoot(lane, Tree.Shape.FLAT, in, out, bytes, 0);
            case NONOVERLAPPING -> Allreduce.throughRoot(lane, Tree.Shape.NOMIAL, in, out, bytes, segment);
            case RECURSIVE_DOUBLING -> Allreduce.recursiveDoubling(lane, in, out, bytes);
            case RING -> Allreduce.ring(lane, in, out, bytes, 0);
            case SEGMENTED_RING -> Allreduce.ring(lane, in, out, bytes, segment);
            default -> Allreduce.rabenseifner(lane, in, out, bytes);
        }
    }

    static void reduceScatter(Lane lane, Call call, Algorithm algorithm) {
        long in = call.send().place();
        long out = call.receive().place();
        Blocks blocks = call.send().blocks();
        switch (algorithm) {
            case RECURSIVE_DOUBLING -> ReduceScatter.recursiveDoubling(lane, in, out, blocks);
            case RECURSIVE_HALVING -> ReduceScatter.halving(lane, in, out, blocks, false);
            case BUTTERFLY -> ReduceScatter.halving(lane, in, out, blocks, true);
            case RING -> ReduceScatter.ring(lane, in, out, blocks);
            default -> ReduceScatter.throughRoot(lane, in, out, blocks);
        }
    }

    static void scan(Lane lane, Call call, Algorithm algorithm) {
        Operand send = call.send();
        boolean exclusive = call.kind() == Collective.EXSCAN;
        if (algorithm == Algorithm.LINEAR) {
            Scan.linear(lane, send.place(), call.receive().place(), send.bytes(), exclusive);
        } else {
            Scan.recursiveDoubling(lane, send.place(), call.receive().place(), send.bytes(), exclusive);
        }
    }
}
