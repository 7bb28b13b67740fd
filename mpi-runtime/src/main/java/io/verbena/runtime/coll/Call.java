package io.verbena.runtime.coll;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.coll.schedule.Schedule;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.ReduceOp;
import io.verbena.spi.progress.Awaitable;
import io.verbena.spi.progress.Epilogue;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One collective call, from its arguments to its end. Pooled: get one from {@link CollRuntime#newCall}, describe the
 * operands that matter on this rank, and pass it to {@link Collectives#run} or {@link Collectives#start}.
 *
 * <p>A broadcast has its buffer in {@link #receive()} on every rank. A reduce-scatter's {@link #send()} has a block for
 * each rank.
 */
public final class Call extends Operation implements Epilogue {
    /** On an intercommunicator, the root that the root itself passes. */
    public static final int ROOT = -4;

    /** On an intercommunicator, the root that the others of the root's group pass. */
    public static final int PROC_NULL = -2;

    private static final int NONE = -1;

    private final CollRuntime runtime;
    private final Schedule schedule;
    private final Operand send;
    private final Operand receive;

    private Collective kind = Collective.BARRIER;
    private int root;
    private @Nullable Neighbors neighbors;
    private int sendInPlace = NONE;
    private int receiveInPlace = NONE;
    private long planned;
    private boolean blocking;

    /** The call's number on its communicator, and the next call there. */
    long sequence;

    @Nullable
    Call next;

    /** The first module that has not declined. */
    int module;

    /** Whether it has more steps to write. */
    boolean partial;

    /** What plans it in place of the modules, if anything. */
    @Nullable
    InternalAllgather internal;

    /** Made when the call is first repeated. */
    @Nullable
    ScheduleReplay replay;

    /** The queue that a blocking call waits in. */
    @Nullable
    CallQueue queue;

    /** The wait of a blocking call, which moves its queue itself. */
    final Awaitable turn = new Turn();

    Call(CollRuntime runtime, Schedule schedule) {

        this.runtime = runtime;
        this.schedule = schedule;
        send = new Operand(runtime, schedule);
        receive = new Operand(runtime, schedule);
    }

    Call begin(Collective kind) {
        this.kind = kind;
        return this;
    }

    public Collective kind() {
        return kind;
    }

    /** Valid once the call has been passed on. */
    public boolean isBlocking() {
        return blocking;
    }

    public Operand send() {
        return send;
    }

    public Operand receive() {
        return receive;
    }

    public Schedule schedule() {
        return schedule;
    }

    public int root() {
        return root;
    }

    public void setRoot(int root) {
        this.root = root;
    }

    /** The size of the whole call, as every one of an intracommunicator's ranks knows it; 0 if they do not. */
    public long commonBytes(int ranks) {
        return switch (kind) {
            case BCAST, ALLGATHER, ALLGATHERV -> receive.bytes();
            case REDUCE, ALLREDUCE, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK, SCAN, EXSCAN, ALLTOALL -> send.bytes();
            case GATHER -> send.bytes() * ranks;
            case SCATTER -> receive.bytes() * ranks;
            default -> 0;
        };
    }

    /** The edges of a neighbourhood collective. */
    public Neighbors neighbors() {
        return Objects.requireNonNull(neighbors);
    }

    public void setNeighbors(Neighbors neighbors) {
        this.neighbors = neighbors;
    }

    /** Says that this rank's contribution already lies in a block of the receive buffer. */
    public void sendFromBlock(int block) {
        sendInPlace = block;
    }

    /** Says that this rank's share stays in a block of the send buffer. */
    public void receiveInBlock(int block) {
        receiveInPlace = block;
    }

    /** For a module that plans in several rounds, how far it has come; 0 at first. */
    public long planned() {
        return planned;
    }

    public void setPlanned(long planned) {
        this.planned = planned;
    }

    void open(boolean blocking) {
        this.blocking = blocking;
        ReduceOp reduction = schedule.reduction();
        if (reduction != null && reduction.isArithmetic()) {
            send.checkOrder(schedule.type());
            receive.checkOrder(schedule.type());
        }
        boolean overlap = send.overlaps(receive);
        if (receiveInPlace == NONE) {
            receive.open(blocking, false);
        }
        if (sendInPlace == NONE) {
            send.open(blocking, overlap);
            schedule.setUntouched(send.bytes() > 0 ? send.place() : 0);
        } else {
            send.alias(receive, sendInPlace);
        }
        if (receiveInPlace != NONE) {
            receive.alias(send, receiveInPlace);
        }
    }

    /**
     * Describes and opens the buffers of one of the {@link ShortCollectives}, which have been checked.
     *
     * @param inPlace the block of the target that stands for the source, or -1
     */
    void openPlain(Memory source, int sent, long inBytes, Memory target, int received, long outBytes, int inPlace) {
        blocking = true;
        schedule.placeOperands(source, target);
        receive.plain(Schedule.TARGET, received, outBytes);
        if (inPlace == NONE) {
            send.plain(Schedule.SOURCE, sent, inBytes);
            schedule.setUntouched(Schedule.SOURCE);
        } else {
            send.alias(receive, inPlace);
        }
    }

    /** Has a call that stays open take in what its buffers hold now. */
    void refresh() {
        receive.refresh();
        send.refresh();
    }

    /** Lets a call that has ended be planned again. */
    void forgetPlan() {
        schedule.forgetSteps();
        planned = 0;
        module = 0;
    }

    boolean sendsInPlace() {
        return sendInPlace != NONE;
    }

    /** Makes a call that has ended stand for its repetition, which {@link #finish} ends. */
    void reopen() {
        renew();
    }

    void finish() {
        complete(Outcome.OK);
    }

    /** Delivers the results of a call that is done, or throws what went wrong. */
    @Override
    public void run(Operation done) {
        MpiError failure = schedule.failure();
        if (failure != null) {
            throw failure;
        }
        receive.finish();
    }

    @Override
    public boolean isConfined() {
        return receive.confinedTarget() != null;
    }

    @Override
    public boolean isForAnotherThread() {
        Memory target = receive.confinedTarget();
        return target != null && target.scope().isAlive() && !target.isUsableByThisThread();
    }

    /** Combines the send buffer into the receive buffer, with no other process, and gives the call back. */
    public void reduceLocally() {
        try {
            runtime.openComponents();
            open(true);
            schedule.lane().combine(send.place(), receive.place(), receive.place(), send.bytes());
            schedule.advance();
            run(this);
        } finally {
            abandon();
        }
    }

    /** Gives back a call that never joined a queue. */
    public void abandon() {
        recycle();
    }

    @Override
    protected void recycle() {
        schedule.clear();
        send.clear();
        receive.clear();
        root = 0;
        neighbors = null;
        sendInPlace = NONE;
        receiveInPlace = NONE;
        planned = 0;
        module = 0;
        internal = null;
        queue = null;
        runtime.recycle(this);
    }

    private final class Turn implements Awaitable {
        @Override
        public boolean isDone() {
            boolean moved = Objects.requireNonNull(queue).advance();
            if (Call.this.isDone()) {
                return true;
            }
            runtime.engine().noteWait(Call.this, moved);
            return false;
        }
    }
}
