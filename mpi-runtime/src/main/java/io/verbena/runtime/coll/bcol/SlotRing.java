package io.verbena.runtime.coll.bcol;

import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.coll.schedule.Flags;
import io.verbena.runtime.coll.schedule.Lane;

/**
 * Slots in shared memory that a subgroup uses in numbered <em>rounds</em>. Every member counts the same rounds, finishes
 * them in order, and says so in a line of its own. Round r uses slot r modulo their number, of each writer.
 *
 * <pre>
 * ring:  | finished, a line for each member | writer 0's slots | writer 1's slots | ...
 * slot:  | round | call's size | up to 48 bytes of data | (pad) | longer data ...
 *        0       8             16                       64      128
 * </pre>
 *
 * <p>A writer waits until the slot's last round is finished everywhere, fills it, and raises the round. A reader waits
 * for the round, and reads. Short data shares a cache line with its flag. All of this object's state is that of
 * planning, which runs ahead of the steps.
 */
final class SlotRing {
    static final int LINE = Flags.LINE;

    private final Memory memory;
    private final long address;
    private final long start;
    private final int members;
    private final int own;
    private final int slots;
    private final long slotStride;
    private final long writerStride;
    private final int tolerance;

    private long place;
    private long round;
    private long slot;
    private long previousSlot;

    /** Every member will have finished this round by the time that the steps so far have run. */
    private long finishedByAll;

    /** Lies {@code start} bytes into the memory. With {@code common} slots, only one member writes in a round. */
    SlotRing(SharedMemoryPool pool, int slotBytes, Memory memory, long start, int members, int own, boolean common) {
        this.memory = memory;
        this.start = start;
        this.members = members;
        this.own = own;
        address = memory.start();
        slots = pool.slots;
        slotStride = (long) LINE + slotBytes;
        writerStride = common ? 0 : slots * slotStride;
        tolerance = (int) Math.min(pool.small / (members - 1), slotBytes);
    }

    static long bytes(SharedMemoryPool pool, int slotBytes, int members, int writers) {
        return (long) members * LINE + (long) writers * pool.slots * (LINE + slotBytes);
    }

    /** Starts some rounds, once this member has finished those of earlier calls. */
    @Inline
    void enter(Lane lane) {
        place = lane.schedule().place(memory);
        lane.awaitFlag(finished(own), round);
    }

    @Inline
    void nextRound() {
        round++;
        previousSlot = slot;
        slot = slot + slotStride == slots * slotStride ? 0 : slot + slotStride;
    }

    /**
     * The round that every member must have finished before this round's slot is written, or 0 if that is known. Asking
     * for more than is needed saves looking in the next rounds.
     */
    @Inline
    long claim() {
        if (round - slots <= finishedByAll) {
            return 0;
        }
        finishedByAll = round - slots / 2 - 1;
        return finishedByAll;
    }

    /** Waits until this round's slot may be written. */
    @Inline
    void acquire(Lane lane) {
        lane.awaitFlags(finished(0), members, claim());
    }

    long round() {
        return round;
    }

    /** The size up to which all calls of one kind take the same steps. */
    int tolerance() {
        return tolerance;
    }

    /** The place of a writer's data of this round. */
    long data(int writer, long bytes) {
        return place + dataOffset(writer, bytes);
    }

    /** The same, as an offset in the memory. */
    long dataOffset(int writer, long bytes) {
        return offset(writer, slot) + Flags.dataOffset(bytes);
    }

    /** The address of a writer's flag of this round. */
    long flag(int writer) {
        return address + offset(writer, slot);
    }

    /** Where a writer's data of the round before is, if it counted as a whole slot. */
    long previousData(int writer) {
        return place + offset(writer, previousSlot) + LINE;
    }

    void publish(Lane lane) {
        lane.raiseFlag(flag(own), round);
    }

    void await(Lane lane, int writer) {
        lane.awaitFlag(flag(writer), round, tolerance);
    }

    /** Waits for a writer whose whole call is this round, and copies what it wrote, which may be less than fits. */
    @Inline
    void take(Lane lane, int writer, long to, long room) {
        lane.awaitFlag(flag(writer), round);
        lane.take(flag(writer), place + offset(writer, slot), to, room, tolerance);
    }

    /** Notes that all others' flags have been waited for, and that each finishes the round before ahead of its flag. */
    void heardFromAll() {
        finishedByAll = round - 1;
    }

    void finish(Lane lane) {
        lane.raiseFlag(finished(own), round);
    }

    void finishPrevious(Lane lane) {
        lane.raiseFlag(finished(own), round - 1);
    }

    /** The address of the flag that counts a member's finished rounds. */
    long finished(int member) {
        return address + start + (long) member * LINE;
    }

    @Inline
    private long offset(int writer, long slotOffset) {
        return start + (long) members * LINE + writer * writerStride + slotOffset;
    }
}
