package io.verbena.runtime.coll.algorithm;

import io.verbena.runtime.coll.schedule.Blocks;
import io.verbena.runtime.coll.schedule.Lane;

/** All-to-all exchanges, between buffers that do not overlap. */
public final class Alltoall {
    private Alltoall() {}

    /** Exchanges with {@code window} ranks at a time, at growing distances. A window of 1 is the pairwise algorithm. */
    public static void direct(Lane lane, long in, Blocks sent, long out, Blocks received, int window) {
        int rank = lane.rank();
        int first = 1;
        do {
            int end = first + Math.min(window, lane.size() - first);
            for (int distance = first; distance < end; distance++) {
                int from = lane.around(-distance);
                lane.receive(from, out + received.offset(from), received.size(from));
            }
            for (int distance = first; distance < end; distance++) {
                int to = lane.around(distance);
                lane.send(to, in + sent.offset(to), sent.size(to));
            }
            if (first == 1) {
                lane.deliver(in + sent.offset(rank), sent.size(rank), out + received.offset(rank), received.size(rank));
            }
            lane.awaitAll();
            first = end;
        } while (first < lane.size());
    }

    /** For blocks of one size: in round k, those whose distance has bit k set move that far. */
    public static void bruck(Lane lane, long in, long out, long block) {
        int size = lane.size();
        lane.schedule().wantWholeMessages(true);
        long byDistance = lane.scratch(size * block);
        long leaving = lane.scratch(size / 2 * block);
        long arriving = lane.scratch(size / 2 * block);
        long fromOwnOn = (size - lane.rank()) * block;
        lane.copy(in + lane.rank() * block, byDistance, fromOwnOn);
        lane.copy(in, byDistance + fromOwnOn, lane.rank() * block);
        for (int bit = 1; bit < size; bit *= 2) {
            long bytes = copyRuns(lane, bit, block, byDistance, leaving, true);
            lane.exchange(lane.around(bit), leaving, bytes, lane.around(-bit), arriving, bytes);
            copyRuns(lane, bit, block, byDistance, arriving, false);
        }
        for (int distance = 0; distance < size; distance++) {
            lane.copy(byDistance + distance * block, out + lane.around(-distance) * block, block);
        }
    }

    /** Packs or unpacks the blocks whose index has a bit set, and returns their bytes. */
    private static long copyRuns(Lane lane, int bit, long block, long all, long packed, boolean packing) {
        long bytes = 0;
        for (int first = bit; first < lane.size(); first += 2 * bit) {
            long run = Math.min(bit, lane.size() - first) * block;
            long apart = all + first * block;
            lane.copy(packing ? apart : packed + bytes, packing ? packed + bytes : apart, run);
            bytes += run;
        }
        return bytes;
    }
}
