package io.verbena.runtime.coll.bcol;

import io.verbena.platform.jit.Inline;
import io.verbena.runtime.coll.CollFastPath;
import io.verbena.runtime.coll.schedule.Blocks;
import io.verbena.runtime.coll.schedule.Lane;
import io.verbena.runtime.coll.schedule.Rewriter;

/** Steps through two {@link SlotRing}s: one with slots for each member, and one with common slots for broadcasts. */
final class SharedMemorySteps implements Steps, Rewriter {
    private static final int EVERYONE = -1;
    private static final int BCAST = 0;
    private static final int REDUCE = 1;

    private final SharedMemoryPool pool;
    private final int size;
    private final int own;
    private final int slotBytes;
    private final SharedRegion region;
    private SlotRing up;
    private SlotRing down;

    SharedMemorySteps(SharedMemoryPool pool, int size, int own, int slotBytes) {
        this.pool = pool;
        this.size = size;
        this.own = own;
        this.slotBytes = slotBytes;
        region = new SharedRegion(
                pool, size, SlotRing.bytes(pool, slotBytes, size, size) + SlotRing.bytes(pool, slotBytes, size, 1));
        layOut();
    }

    private void layOut() {
        up = new SlotRing(pool, slotBytes, region.memory(), 0, size, own, false);
        down = new SlotRing(
                pool, slotBytes, region.memory(), SlotRing.bytes(pool, slotBytes, size, size), size, own, true);
    }

    @Override
    public void setUp(Lane lane, int phase) {
        if (phase == 0) {
            region.offer(lane);
        } else {
            region.attach(lane);
        }
    }

    @Override
    public boolean finishSetUp() {
        layOut();
        return region.settle();
    }

    @Override
    public String name() {
        return SharedMemoryComponent.NAME;
    }

    @Override
    public void barrier(Lane lane) {
        reduceWhole(lane, 0, 0, 0, EVERYONE);
    }

    @Override
    public void fanIn(Lane lane) {
        reduceWhole(lane, 0, 0, 0, 0);
    }

    @Override
    public void fanOut(Lane lane) {
        bcast(lane, 0, 0, 0);
    }

    @Override
    public void bcast(Lane lane, long data, long bytes, int root) {
        lane.addRewritten(this, BCAST, data, data, bytes, root);
    }

    /** Each run has rounds of its own, and so other slots and flags. */
    @Override
    @Inline
    public void write(Lane lane, int kind, long in, long out, long bytes, int root) {
        if (kind == BCAST) {
            writeBcast(lane, out, bytes, root);
        } else {
            writeReduce(lane, in, out, bytes, root);
        }
    }

    @Inline
    private void writeBcast(Lane lane, long data, long bytes, int root) {
        down.enter(lane);
        long at = 0;
        do {
            long length = Math.min(slotBytes, bytes - at);
            down.nextRound();
            if (own == root) {
                down.acquire(lane);
                lane.copy(data + at, down.data(root, length), length);
                down.publish(lane);
            } else if (lane.schedule().isBroadcastOf(length)) {
                down.take(lane, root, data, length);
            } else {
                down.await(lane, root);
                lane.copy(down.data(root, length), data + at, length);
            }
            down.finish(lane);
            at += length;
        } while (at < bytes);
    }

    @Override
    public void reduce(Lane lane, long in, long out, long bytes, int root) {
        if (size == 2 || bytes * (size - 1) <= pool.small) {
            reduceWhole(lane, in, out, bytes, root);
        } else {
            reduceInShares(lane, in, out, bytes, root);
        }
    }

    @Override
    public void allreduce(Lane lane, long in, long out, long bytes) {
        if (bytes * (size - 1) <= pool.small) {
            reduceWhole(lane, in, out, bytes, EVERYONE);
        } else {
            reduceInShares(lane, in, out, bytes, EVERYONE);
        }
    }

    @Override
    public CollFastPath fastPath(long limit) {
        return new SharedMemoryFastPath(pool.context, up, down, region.memory(), size, own, Math.min(limit, slotBytes));
    }

    /** The others publish all their data, and whoever wants the result computes it, in the same order as any other. */
    private void reduceWhole(Lane lane, long in, long out, long bytes, int root) {
        lane.addRewritten(this, REDUCE, in, out, bytes, root);
    }

    @Inline
    private void writeReduce(Lane lane, long in, long out, long bytes, int root) {
        long piece = bytes <= slotBytes ? bytes : slotBytes / lane.unit() * lane.unit();
        up.enter(lane);
        long at = 0;
        do {
            long length = Math.min(piece, bytes - at);
            up.nextRound();
            if (own != root) {
                up.acquire(lane);
                lane.copy(in + at, up.data(own, length), length);
                up.publish(lane);
            }
            if (own == root || root == EVERYONE) {
                int first = Math.max(root, 0);
                long sum = own == root ? in + at : up.data(first, length);
                for (int member = 0; member < size; member++) {
                    if (member != own) {
                        up.await(lane, member);
                    }
                    if (member != first) {
                        lane.combine(sum, up.data(member, length), out + at, length);
                        sum = out + at;
                    }
                }
                up.heardFromAll();
            }
            up.finish(lane);
            at += length;
        } while (at < bytes);
    }

    /**
     * Each member reduces a share of the message, a piece in each round. A slot has a cell for each member: in the
     * others' cells the writer puts its input for their next pieces, and in its own the result of its last piece.
     */
    private void reduceInShares(Lane lane, long in, long out, long bytes, int root) {
        Blocks shares = lane.parts().split(size, bytes, lane.unit());
        long cell = cellBytes(lane.unit());
        boolean wanted = own == root || root == EVERYONE;
        lane.schedule().planOnlyOnce();
        up.enter(lane);
        for (long at = 0; at < shares.size(0) + cell; at += cell) {
            up.nextRound();
            up.acquire(lane);
            long slot = up.data(own, slotBytes);
            if (at > 0) {
                long done = shares.offset(own) + at - cell;
                long length = piece(shares, own, at - cell, cell);
                long result = wanted ? out + done : slot + own * cell;
                for (int distance = 1; distance < size; distance++) {
                    lane.combine(
                            distance == 1 ? in + done : result,
                            up.previousData(lane.around(distance)) + own * cell,
                            result,
                            length);
                }
                lane.copy(result, slot + own * cell, own == root ? 0 : length);
                up.finishPrevious(lane);
            }
            for (int distance = 1; distance < size; distance++) {
                int member = lane.around(distance);
                lane.copy(in + shares.offset(member) + at, slot + member * cell, piece(shares, member, at, cell));
            }
            up.publish(lane);
            if (at >= shares.size(0) && !wanted) {
                break;
            }
            for (int distance = 1; distance < size; distance++) {
                int member = lane.around(distance);
                up.await(lane, member);
                if (wanted && at > 0) {
                    lane.copy(
                            up.data(member, slotBytes) + member * cell,
                            out + shares.offset(member) + at - cell,
                            piece(shares, member, at - cell, cell));
                }
            }
            up.heardFromAll();
        }
        up.finish(lane);
    }

    /** Whole elements, and if possible whole cache lines. */
    private long cellBytes(long unit) {
        long room = slotBytes / size;
        return (room >= Math.max(SlotRing.LINE, 2 * unit) ? room & -SlotRing.LINE : room) / unit * unit;
    }

    private static long piece(Blocks blocks, int member, long at, long most) {
        return Math.clamp(blocks.size(member) - at, 0, most);
    }

    @Override
    public void gather(Lane lane, long data, Blocks blocks) {
        collect(lane, data, blocks, 0);
    }

    @Override
    public void allgather(Lane lane, long data, Blocks blocks) {
        collect(lane, data, blocks, EVERYONE);
    }

    private void collect(Lane lane, long data, Blocks blocks, int root) {
        long largest = 0;
        for (int member = 0; member < size; member++) {
            largest = Math.max(largest, blocks.size(member));
        }
        lane.schedule().planOnlyOnce();
        up.enter(lane);
        for (long at = 0; at < largest; at += slotBytes) {
            up.nextRound();
            if (own != root) {
                long length = piece(blocks, own, at, slotBytes);
                up.acquire(lane);
                lane.copy(data + blocks.offset(own) + at, up.data(own, length), length);
                up.publish(lane);
            }
            if (own == root || root == EVERYONE) {
                for (int distance = 1; distance < size; distance++) {
                    int member = lane.around(distance);
                    long length = piece(blocks, member, at, slotBytes);
                    up.await(lane, member);
                    lane.copy(up.data(member, length), data + blocks.offset(member) + at, length);
                }
                up.heardFromAll();
            }
            up.finish(lane);
        }
    }

    @Override
    public void close() {
        region.close();
    }
}
