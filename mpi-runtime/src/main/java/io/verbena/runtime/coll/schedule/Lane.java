package io.verbena.runtime.coll.schedule;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.spi.progress.Operation;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One sequence of steps among a group of ranks. An algorithm writes its steps here, and nothing happens until the
 * {@link Schedule} runs. The lanes of a schedule progress independently, each with a tag of its own.
 *
 * <p>Data is named by <em>places</em>: numbers from {@link Schedule#place} or {@link #scratch}, to which byte offsets
 * may be added. A lane ends by waiting for all its messages.
 */
public final class Lane {
    /** The ticket of no message. */
    public static final int NO_TICKET = -1;

    private final Schedule schedule;
    private final int index;
    private final Blocks parts = new Blocks();
    private final Tree tree = new Tree();
    final Cursor cursor;

    long[] steps = new long[16 * Step.WORDS];
    int length;
    private int messages;
    private int marks;

    private @Nullable Rewriter rewriter;

    private int @Nullable [] members;
    private int rank;
    private int size;

    private long[] loans = new long[8];
    private int loansMade;
    private int loansInUse;

    Lane(Schedule schedule, int index) {
        this.schedule = schedule;
        this.index = index;
        cursor = new Cursor(schedule, this, index);
    }

    void reset(int @Nullable [] members, int rank, int size) {
        if (members != null || this.members != null) {
            this.members = members;
        }
        this.rank = rank;
        this.size = size;
        length = 0;
        messages = 0;
        marks = 0;
        loansMade = 0;
        loansInUse = 0;
        rewriter = null;
        cursor.reset();
    }

    /** Prepares to run the steps again. */
    @Inline
    void rewind() {
        cursor.reset();
        if (rewriter != null) {
            Rewriting.run(this, rewriter);
        }
    }

    /** Has some steps written now, and over themselves before each later run. A lane has one such writer. */
    public void addRewritten(Rewriter writer, int kind, long in, long out, long bytes, int root) {
        rewriter = writer;
        add(Step.REWRITE, kind, in, out, bytes);
        steps[length - 1] = root;
        writer.write(this, kind, in, out, bytes, root);
    }

    public Schedule schedule() {
        return schedule;
    }

    /** This process's rank in the lane's group. */
    public int rank() {
        return rank;
    }

    public int size() {
        return size;
    }

    /** How to name a rank of an intercommunicator's remote group. */
    public int remote(int remoteRank) {
        return size + remoteRank;
    }

    /** The bytes of one element of the reduction. */
    public long unit() {
        return schedule.elementBytes();
    }

    public boolean isCommutative() {
        return schedule.isCommutative();
    }

    /** This rank's place in a tree over the lane's group, valid until the next call. */
    public Tree tree(Tree.Shape shape, int fanout, int root) {
        return tree.locate(shape, fanout, root, rank, size);
    }

    /** The rank that lies a distance ahead in the ring of all ranks, or behind; at most a whole turn. */
    public int around(int distance) {
        int other = rank + distance;
        return other < 0 ? other + size : other >= size ? other - size : other;
    }

    /** A {@link Blocks} for an algorithm's own use while it writes steps. */
    public Blocks parts() {
        return parts;
    }

    /** A place with room for some bytes, valid until {@link #reuseScratch} or the schedule's end. */
    public long scratch(long bytes) {
        int at = 2 * loansInUse++;
        if (at == loans.length) {
            loans = Arrays.copyOf(loans, 2 * at);
        }
        if (loansInUse > loansMade || loans[at + 1] < bytes) {
            loans[at] = schedule.scratch(bytes);
            loans[at + 1] = bytes;
            loansMade = Math.max(loansMade, loansInUse);
        }
        return loans[at];
    }

    /** Waits for every message so far, so that later steps may have the scratch memory of earlier ones. */
    public void reuseScratch() {
        awaitAll();
        loansInUse = 0;
    }

    /** Starts a send, unless it is empty, and returns a ticket for {@link #await}. */
    public int send(int to, long from, long bytes) {
        return bytes == 0 ? NO_TICKET : message(Step.SEND, to, from, bytes);
    }

    /** Posts a receive, unless it is empty, and returns a ticket for {@link #await}. */
    public int receive(int from, long into, long bytes) {
        return bytes == 0
                ? schedule.skipReceive()
                : message(Step.RECEIVE, from, into, bytes, schedule.wantsWholeMessages());
    }

    /** Like {@link #send}, for a block whose size each end has from its own caller. It goes even if it is empty. */
    public int sendBlock(int to, long from, long bytes) {
        return message(Step.SEND, to, from, bytes);
    }

    /** Posts the receive of a {@link #sendBlock}. Were empty ones left out, ends that disagree would wait for ever. */
    public int receiveBlock(int from, long into, long bytes) {
        return message(Step.RECEIVE, from, into, bytes);
    }

    /** Sends a message that has no data. */
    public void signal(int to) {
        message(Step.SEND, to, 0, 0);
    }

    /** Waits for a {@link #signal}. */
    public void awaitSignal(int from) {
        await(message(Step.RECEIVE, from, 0, 0));
    }

    private int message(int code, int peer, long place, long bytes) {
        return message(code, peer, place, bytes, false);
    }

    private int message(int code, int peer, long place, long bytes, boolean whole) {
        add(code, members == null ? peer : members[peer], place, bytes, code == Step.RECEIVE && whole ? 1 : 0);
        return messages++;
    }

    /**
     * Has a lane with no steps wait for an operation that is under way, and then release it. It must fail the schedule
     * itself, and end at once when it is cancelled. The schedule cannot be restarted.
     */
    public void include(Operation operation) {
        schedule.planOnlyOnce();
        cursor.track(operation, -1, 0);
        messages++;
    }

    /** Waits for one message. */
    public void await(int ticket) {
        if (ticket != NO_TICKET) {
            add(Step.AWAIT, ticket, 0, 0, 0);
        }
    }

    public void awaitAll() {
        if (messages > 0) {
            add(Step.AWAIT_ALL, 0, 0, 0, 0);
        }
    }

    /** Sends, receives, and waits for every message so far. */
    public void exchange(int to, long out, long outBytes, int from, long in, long inBytes) {
        receive(from, in, inBytes);
        send(to, out, outBytes);
        awaitAll();
    }

    /** Copies between places that are the same or do not overlap. */
    public void copy(long from, long to, long bytes) {
        if (from != to && bytes > 0) {
            add(Step.COPY, 0, from, to, bytes);
        }
    }

    /** Copies as a message to oneself would: the call fails if the data does not fit. */
    public void deliver(long from, long bytes, long to, long room) {
        if (bytes > room) {
            schedule.failTruncated(rank, room);
        }
        copy(from, to, Math.min(bytes, room));
    }

    /** Sets {@code out} to {@code left op right}, where {@code left} is the lower ranks'. It may be either of them. */
    public void combine(long left, long right, long out, long bytes) {
        if (bytes > 0) {
            add(Step.COMBINE, 0, left, right, out);
            steps[length - 1] = bytes;
        }
    }

    /** Notes that the steps so far have run, for {@link #follow}. */
    public void mark() {
        add(Step.MARK, 0, 0, 0, 0);
        marks++;
    }

    /** Waits until another lane has passed the last {@link #mark} written to it so far. */
    public void follow(Lane other) {
        add(Step.AWAIT_MARK, other.index, other.marks, 0, 0);
    }

    /**
     * Publishes all earlier writes by setting a counter in shared memory.
     *
     * @param address of 16 bytes: the counter, then the size of the call that set it
     */
    public void raiseFlag(long address, long value) {
        add(Step.RAISE_FLAG, 0, address, value, schedule.callBytes());
    }

    /** Waits until a counter in shared memory has reached a value. */
    public void awaitFlag(long address, long value) {
        add(Step.AWAIT_FLAG, 0, address, value, -1);
    }

    /** The same for some counters that are a {@link Flags#LINE} apart. It reads none if the value is 0. */
    public void awaitFlags(long address, int count, long value) {
        add(Step.AWAIT_FLAGS, count, address, value, 0);
    }

    /**
     * Like {@link #awaitFlag(long, long)}, and checks that the other process's call has the same size.
     *
     * @param tolerance the size up to which calls take the same steps, so that the job can survive a difference
     */
    public void awaitFlag(long address, long value, int tolerance) {
        add(Step.AWAIT_FLAG, tolerance, address, value, schedule.callBytes());
    }

    /**
     * Copies the data behind a raised flag, as many bytes as the other process's call has. More than fit is an error.
     *
     * @param flag the place of the flag at that address
     */
    public void take(long address, long flag, long to, long room, int tolerance) {
        add(Step.TAKE, tolerance, address, flag, to);
        steps[length - 1] = room;
    }

    @Hot
    private void add(int code, int number, long first, long second, long third) {
        int at = length;
        if (at == steps.length) {
            steps = Arrays.copyOf(steps, 2 * at);
        }
        long[] words = steps;
        words[at] = (long) number << Integer.SIZE | code;
        words[at + 1] = first;
        words[at + 2] = second;
        words[at + 3] = third;
        length = at + Step.WORDS;
    }

    /** A class of its own, so that only a job that does this compiles it. */
    @Hot(onFirstUse = true)
    private static final class Rewriting {
        @Hot(apart = true)
        static void run(Lane lane, Rewriter writer) {
            long[] steps = lane.steps;
            int end = lane.length;
            for (int at = 0; at < end; at += Step.WORDS) {
                if ((int) steps[at] == Step.REWRITE) {
                    lane.length = at + Step.WORDS;
                    int kind = (int) (steps[at] >> Integer.SIZE);
                    writer.write(lane, kind, steps[at + 1], steps[at + 2], steps[at + 3], (int) steps[at + 4]);
                }
            }
            lane.length = end;
        }
    }
}
