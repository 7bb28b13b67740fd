package io.verbena.runtime.coll.basic;

import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.Operand;
import io.verbena.runtime.coll.algorithm.Barrier;
import io.verbena.runtime.coll.algorithm.Bcast;
import io.verbena.runtime.coll.algorithm.Reduce;
import io.verbena.runtime.coll.algorithm.Scatter;
import io.verbena.runtime.coll.schedule.Lane;
import io.verbena.runtime.coll.schedule.Tree;

/** Collectives on an intercommunicator. What a whole group reduces or hears goes through its rank 0. */
final class BetweenGroups {
    private BetweenGroups() {}

    static void plan(Lane lane, Call call, int remoteSize) {
        Operand send = call.send();
        Operand receive = call.receive();
        switch (call.kind()) {
            case BARRIER -> barrier(lane);
            case ALLREDUCE -> {
                swapSums(lane, send, receive.place());
                Bcast.binomial(lane, receive.place(), receive.bytes(), 0);
            }
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> {
                long theirs = lane.rank() == 0 ? lane.scratch(send.bytes()) : 0;
                swapSums(lane, send, theirs);
                Scatter.linear(lane, theirs, send.blocks(), receive.place(), receive.bytes(), 0, true);
            }
            case ALLGATHER, ALLGATHERV -> {
                receiveBlocks(lane, receive);
                for (int to = 0; to < remoteSize; to++) {
                    lane.sendBlock(lane.remote(to), send.place(), send.bytes());
                }
            }
            case ALLTOALL, ALLTOALLV, ALLTOALLW -> {
                receiveBlocks(lane, receive);
                sendBlocks(lane, send);
            }
            default -> {
                if (call.root() == Call.ROOT) {
                    asRoot(lane, call);
                } else if (call.root() != Call.PROC_NULL) {
                    facingRoot(lane, call, lane.remote(call.root()));
                }
            }
        }
    }

    private static void asRoot(Lane lane, Call call) {
        Operand receive = call.receive();
        switch (call.kind()) {
            case BCAST -> lane.send(lane.remote(0), receive.place(), receive.bytes());
            case REDUCE -> lane.receive(lane.remote(0), receive.place(), receive.bytes());
            case SCATTER, SCATTERV -> sendBlocks(lane, call.send());
            default -> receiveBlocks(lane, receive);
        }
    }

    private static void facingRoot(Lane lane, Call call, int root) {
        Operand send = call.send();
        Operand receive = call.receive();
        boolean leader = lane.rank() == 0;
        switch (call.kind()) {
            case BCAST -> {
                lane.await(lane.receive(root, receive.place(), leader ? receive.bytes() : 0));
                Bcast.binomial(lane, receive.place(), receive.bytes(), 0);
            }
            case REDUCE -> lane.send(root, sumAtLeader(lane, send), leader ? send.bytes() : 0);
            case SCATTER, SCATTERV -> lane.receiveBlock(root, receive.place(), receive.bytes());
            default -> lane.sendBlock(root, send.place(), send.bytes());
        }
    }

    private static void barrier(Lane lane) {
        Tree tree = lane.tree(Tree.Shape.NOMIAL, 2, 0);
        Barrier.fanIn(lane, tree);
        if (tree.isRoot()) {
            lane.signal(lane.remote(0));
            lane.awaitSignal(lane.remote(0));
        }
        Barrier.fanOut(lane, tree);
    }

    private static long sumAtLeader(Lane lane, Operand send) {
        long sum = lane.rank() == 0 ? lane.scratch(send.bytes()) : 0;
        Reduce.binomial(lane, send.place(), sum, send.bytes(), 0);
        return sum;
    }

    private static void swapSums(Lane lane, Operand send, long theirs) {
        long ours = sumAtLeader(lane, send);
        long bytes = lane.rank() == 0 ? send.bytes() : 0;
        lane.exchange(lane.remote(0), ours, bytes, lane.remote(0), theirs, bytes);
    }

    private static void receiveBlocks(Lane lane, Operand receive) {
        for (int from = 0; from < receive.blocks().count(); from++) {
            lane.receiveBlock(lane.remote(from), receive.at(from), receive.size(from));
        }
    }

    private static void sendBlocks(Lane lane, Operand send) {
        for (int to = 0; to < send.blocks().count(); to++) {
            lane.sendBlock(lane.remote(to), send.at(to), send.size(to));
        }
    }
}
