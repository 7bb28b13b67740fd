package io.verbena.runtime.coll.algorithm;

import io.verbena.runtime.coll.schedule.Blocks;
import io.verbena.runtime.coll.schedule.Lane;

/** Moves a range of packed blocks, as two messages if it wraps round their end. */
final class BlockRanges {
    private BlockRanges() {}

    static void send(Lane lane, int to, long data, Blocks blocks, int first, int count) {
        int end = Math.min(first + count, blocks.count());
        lane.send(to, data + blocks.offset(first), blocks.span(first, end));
        lane.send(to, data, blocks.span(0, first + count - end));
    }

    static void receive(Lane lane, int from, long data, Blocks blocks, int first, int count) {
        int end = Math.min(first + count, blocks.count());
        lane.receive(from, data + blocks.offset(first), blocks.span(first, end));
        lane.receive(from, data, blocks.span(0, first + count - end));
    }
}
