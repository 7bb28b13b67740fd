package io.verbena.runtime.coll.tuned;

import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.Operand;
import io.verbena.runtime.coll.algorithm.Allgather;
import io.verbena.runtime.coll.algorithm.Alltoall;
import io.verbena.runtime.coll.algorithm.Barrier;
import io.verbena.runtime.coll.algorithm.Bcast;
import io.verbena.runtime.coll.algorithm.Gather;
import io.verbena.runtime.coll.algorithm.Scatter;
import io.verbena.runtime.coll.schedule.Blocks;
import io.verbena.runtime.coll.schedule.Lane;
import io.verbena.runtime.coll.schedule.Tree;

/** What each algorithm's name means for the collectives that only move data. */
final class Movements {
    private Movements() {}

    static void barrier(Lane lane, Algorithm algorithm) {
        switch (algorithm) {
            case LINEAR -> Barrier.tree(lane, Tree.Shape.FLAT);
            case TREE -> Barrier.tree(lane, Tree.Shape.NOMIAL);
            case DOUBLE_RING -> Barrier.doubleRing(lane);
            case RECURSIVE_DOUBLING -> Barrier.recursiveDoubling(lane);
            default -> Barrier.bruck(lane);
        }
    }

    static void bcast(Lane lane, Call call, AlgorithmChoice choice) {
        long data = call.receive().place();
        long bytes = call.receive().bytes();
        switch (choice.algorithm()) {
            case SPLIT_BINARY_TREE -> Bcast.splitBinaryTree(lane, data, bytes, call.root(), choice.segment());
            case SCATTER_ALLGATHER -> Bcast.scatterAllgather(lane, data, bytes, call.root(), false);
            case SCATTER_ALLGATHER_RING -> Bcast.scatterAllgather(lane, data, bytes, call.root(), true);
            default ->
                Bcast.tree(
                        lane,
                        lane.tree(choice.shape(), choice.branches(), call.root()),
                        data,
                        bytes,
                        choice.treeSegment());
        }
    }

    static void gather(Lane lane, Call call, Algorithm algorithm) {
        Operand send = call.send();
        Operand receive = call.receive();
        if (algorithm == Algorithm.BINOMIAL) {
            Gather.binomial(lane, send.place(), send.bytes(), receive.place(), receive.blocks(), call.root());
        } else {
            Gather.linear(
                    lane,
                    send.place(),
                    send.bytes(),
                    receive.place(),
                    receive.blocks(),
                    call.root(),
                    algorithm == Algorithm.LINEAR_SYNC);
        }
    }

    static void scatter(Lane lane, Call call, Algorithm algorithm) {
        Operand send = call.send();
        Operand receive = call.receive();
        if (algorithm == Algorithm.BINOMIAL) {
            Scatter.binomial(lane, send.place(), send.blocks(), receive.place(), receive.bytes(), call.root());
        } else {
            Scatter.linear(
                    lane,
                    send.place(),
                    send.blocks(),
                    receive.place(),
                    receive.bytes(),
                    call.root(),
                    algorithm == Algorithm.LINEAR_NB);
        }
    }

    static void allgather(Lane lane, Call call, Algorithm algorithm) {
        Operand receive = call.receive();
        int rank = lane.rank();
        if (receive.blocks().isPacked() || algorithm == Algorithm.RING || algorithm == Algorithm.TWO_PROC) {
            lane.deliver(call.send().place(), call.send().bytes(), receive.at(rank), receive.size(rank));
            allgather(lane, receive.place(), receive.blocks(), algorithm);
            return;
        }
        Blocks packed = lane.parts().clear();
        for (int i = 0; i < lane.size(); i++) {
            packed.add(packed.total(), receive.size(i));
        }
        long copy = lane.scratch(packed.total());
        lane.deliver(call.send().place(), call.send().bytes(), copy + packed.offset(rank), packed.size(rank));
        allgather(lane, copy, packed, algorithm);
        for (int i = 0; i < lane.size(); i++) {
            lane.copy(copy + packed.offset(i), receive.at(i), packed.size(i));
        }
    }

    private static void allgather(Lane lane, long data, Blocks blocks, Algorithm algorithm) {
        switch (algorithm) {
            case LINEAR, DEFAULT -> Allgather.linear(lane, data, blocks);
            case BRUCK -> Allgather.bruck(lane, data, blocks);
            case RECURSIVE_DOUBLING -> Allgather.recursiveDoubling(lane, data, blocks);
            case NEIGHBOR -> Allgather.neighbor(lane, data, blocks);
            default -> Allgather.ring(lane, data, blocks);
        }
    }

    static void alltoall(Lane lane, Call call, AlgorithmChoice choice) {
        Operand send = call.send();
        Operand receive = call.receive();
        if (choice.algorithm() == Algorithm.MODIFIED_BRUCK && send.bytes() == receive.bytes()) {
            Alltoall.bruck(lane, send.place(), receive.place(), send.size(0));
            return;
        }
        int window = switch (choice.algorithm()) {
            case PAIRWISE, TWO_PROC -> 1;
            case LINEAR_SYNC -> choice.fanout();
            default -> lane.size();
        };
        Alltoall.direct(lane, send.place(), send.blocks(), receive.place(), receive.blocks(), window);
    }
}
