package io.verbena.runtime.coll.algorithm;

import io.verbena.runtime.coll.schedule.Blocks;
import io.verbena.runtime.coll.schedule.Lane;

/** All-gathers. Each starts with this rank's block in its place, and all but the ring need packed blocks. */
public final class Allgather {
    private Allgather() {}

    /** Gathers at rank 0, which then broadcasts. */
    public static void linear(Lane lane, long data, Blocks blocks) {
        Gather.linear(lane, data + blocks.offset(lane.rank()), blocks.size(lane.rank()), data, blocks, 0, false);
        lane.awaitAll();
        Bcast.binomial(lane, data, blocks.total(), 0);
    }

    /** Each rank's range of blocks doubles in every round, with no rotation at the end. */
    public static void bruck(Lane lane, long data, Blocks blocks) {
        for (int have = 1; have < lane.size(); have *= 2) {
            int count = Math.min(have, lane.size() - have);
            BlockRanges.receive(lane, lane.around(have), data, blocks, lane.around(have), count);
            BlockRanges.send(lane, lane.around(-have), data, blocks, lane.rank(), count);
            lane.awaitAll();
        }
    }

    public static void recursiveDoubling(Lane lane, long data, Blocks blocks) {
        int rank = lane.rank();
        int size = lane.size();
        if (PowerOfTwo.sitsOut(lane)) {
            lane.await(lane.send(rank - 1, data + blocks.offset(rank), blocks.size(rank)));
        } else {
            if (PowerOfTwo.isPaired(lane)) {
                lane.await(lane.receive(rank + 1, data + blocks.offset(rank + 1), blocks.size(rank + 1)));
            }
            int vrank = PowerOfTwo.virtualRankOf(rank, size);
            for (int bit = 1; bit < PowerOfTwo.virtualSize(size); bit *= 2) {
                int partner = PowerOfTwo.rankOf(vrank ^ bit, size);
                int ownRanks = vrank & -bit;
                int own = PowerOfTwo.rankOf(ownRanks, size);
                int other = PowerOfTwo.rankOf(ownRanks ^ bit, size);
                BlockRanges.receive(
                        lane, partner, data, blocks, other, PowerOfTwo.rankOf((ownRanks ^ bit) + bit, size) - other);
                BlockRanges.send(lane, partner, data, blocks, own, PowerOfTwo.rankOf(ownRanks + bit, size) - own);
                lane.awaitAll();
            }
        }
        PowerOfTwo.shareResult(lane, data, blocks.total());
    }

    public static void ring(Lane lane, long data, Blocks blocks) {
        for (int step = 0; step < lane.size() - 1; step++) {
            int out = lane.around(-step);
            int in = lane.around(-step - 1);
            lane.exchange(
                    lane.around(1),
                    data + blocks.offset(out),
                    blocks.size(out),
                    lane.around(-1),
                    data + blocks.offset(in),
                    blocks.size(in));
        }
    }

    /** Pairs of blocks go to the left and right neighbours in turn. An odd number of ranks uses the ring. */
    public static void neighbor(Lane lane, long data, Blocks blocks) {
        int size = lane.size();
        if (size % 2 == 1) {
            ring(lane, data, blocks);
            return;
        }
        int rank = lane.rank();
        int mate = rank ^ 1;
        lane.exchange(
                mate,
                data + blocks.offset(rank),
                blocks.size(rank),
                mate,
                data + blocks.offset(mate),
                blocks.size(mate));
        int outward = rank - mate;
        int latest = rank & ~1;
        for (int step = 1; step < size / 2; step++) {
            int direction = step % 2 == 1 ? outward : -outward;
            int arriving = Math.floorMod((rank & ~1) + 2 * direction * ((step + 1) / 2), size);
            BlockRanges.receive(lane, lane.around(direction), data, blocks, arriving, 2);
            BlockRanges.send(lane, lane.around(direction), data, blocks, latest, 2);
            lane.awaitAll();
            latest = arriving;
        }
    }
}
