package io.verbena.runtime.coll.offload;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.memory.Memory;
import io.verbena.runtime.coll.Call;
import io.verbena.runtime.coll.Operand;
import io.verbena.runtime.coll.schedule.CollGroup;
import io.verbena.runtime.coll.schedule.Poison;
import io.verbena.runtime.coll.schedule.Schedule;
import io.verbena.spi.coll.OffloadArguments;
import io.verbena.spi.coll.OffloadArguments.Kind;
import io.verbena.spi.coll.OffloadTeam;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One call in the library's hands, which the call's schedule waits for as for a message. Pooled. */
@SuppressWarnings("NullAway.Init") // What start sets is used only after it.
final class OffloadedCall extends Operation implements OffloadDriver.Task {
    /** Lane 0 has the tag of the team's set-up. */
    private static final int NOTICE_LANE = 1;

    /** The root of a broadcast up to this size may send less than the others have room for. */
    private static final long SHORT_BROADCAST = 4096;

    private final OffloadDriver driver;
    private final NativeOperand source;
    private final NativeOperand target;
    private final NativeOperand counts;
    private final FailureNotices notices;
    private OffloadModule module;
    private TeamSetUp owner;
    private OffloadTeam team;

    /** Null once the call has been given up. */
    private @Nullable Schedule schedule;

    private long request;
    private int noticeTag;
    private boolean posted;

    /** The driver and the schedule each hold the object, and let go in either order. */
    private int holders;

    OffloadedCall(OffloadDriver driver) {
        this.driver = driver;
        source = new NativeOperand(driver);
        target = new NativeOperand(driver);
        counts = new NativeOperand(driver);
        notices = new FailureNotices(driver.pml);
    }

    /** Returns false if the library declines. The arguments lack only the buffers. */
    boolean start(OffloadModule module, TeamSetUp owner, OffloadTeam team, Call call, OffloadArguments arguments) {
        Schedule steps = call.schedule();
        long bytes = describeBuffers(module.group, call, arguments);
        request = team.prepare(arguments);
        if (request == OffloadTeam.DECLINED) {
            closeBuffers();
            driver.recycle(this);
            return false;
        }
        this.module = module;
        this.owner = owner;
        this.team = team;
        schedule = steps;
        noticeTag = steps.tagOf(NOTICE_LANE);
        posted = false;
        holders = 2;
        owner.countUser(1);
        copyIn(call, arguments);
        module.unposted.addLast(this);
        steps.lane().include(this);
        driver.watch(this, bytes);
        return true;
    }

    /** Returns the bytes of the longer buffer. */
    private long describeBuffers(CollGroup group, Call call, OffloadArguments arguments) {
        Schedule steps = call.schedule();
        int unit = Eligibility.bytesOf(arguments.element);
        boolean sendsOnly = arguments.kind == Kind.BCAST && call.root() == group.rank();
        Operand in = sendsOnly ? call.receive() : call.send();
        long outBytes = sendsOnly ? 0 : call.receive().bytes();
        // A call that the application outlives must leave its buffers alone, and the library cannot be made to.
        boolean mustCopy = group.returnsErrors();
        boolean inPlace = outBytes > 0
                && in.bytes() > 0
                && in.place() == call.receive().at(arguments.kind == Kind.ALLGATHER ? group.rank() : 0);
        arguments.source =
                inPlace ? OffloadArguments.IN_PLACE : source.open(steps, in.place(), in.bytes(), unit, mustCopy);
        arguments.sourceCount = in.bytes() / unit;
        arguments.target = target.open(steps, call.receive().place(), outBytes, unit, mustCopy);
        arguments.targetCount = outBytes / unit;
        if (arguments.kind == Kind.REDUCE_SCATTER) {
            Memory list = counts.borrow((long) group.size() * Long.BYTES);
            for (int rank = 0; rank < group.size(); rank++) {
                list.put((long) rank * Long.BYTES, Long.BYTES, in.size(rank) / unit);
            }
            arguments.counts = list.start();
        }
        return Math.max(in.bytes(), outBytes);
    }

    private void copyIn(Call call, OffloadArguments arguments) {
        Schedule steps = call.schedule();
        CollGroup group = module.group;
        long bytes = arguments.sourceCount * Eligibility.bytesOf(arguments.element);
        if (bytes == 0) {
            if (call.receive().bytes() <= SHORT_BROADCAST) {
                target.copyIn(steps, 0, call.receive().bytes());
            }
            return;
        }
        if (arguments.source == OffloadArguments.IN_PLACE) {
            target.copyIn(steps, call.send().place() - call.receive().place(), bytes);
        } else {
            source.copyIn(steps, 0, bytes);
        }
        for (int rank = 0; steps.failure() != null && rank < group.size(); rank++) {
            if (rank != group.rank() && (arguments.kind != Kind.REDUCE || rank == call.root())) {
                notices.send(group, rank, noticeTag);
            }
        }
    }

    @Override
    public boolean advance(boolean thorough) {
        if (thorough && schedule != null && notices.receive(module.group, noticeTag)) {
            schedule.fail(Poison.received());
        }
        if (!posted && schedule != null) {
            if (!equals(module.unposted.peekFirst()) || !notices.areDelivered()) {
                return false;
            }
            module.unposted.removeFirst();
            team.post(request);
            posted = true;
        }
        if (posted && !team.isDone(request)) {
            return false;
        }
        team.free(request);
        Schedule waiting = schedule;
        schedule = null;
        if (waiting != null && waiting.failure() == null) {
            target.copyOut(waiting);
        }
        driver.calls += posted ? 1 : 0;
        closeBuffers();
        owner.countUser(-1);
        if (waiting != null) {
            complete(Outcome.OK);
        }
        recycle();
        return true;
    }

    /** Lets the schedule end. The library keeps the copies until it has done with them, which may be never. */
    @Override
    public void cancel() {
        if (posted && (source.isInPlace() || target.isInPlace())) {
            throw driver.context.fail(new VerbenaException(
                    "a collective must be given up while UCC uses its buffer, and UCC cannot cancel it: "
                            + Objects.requireNonNull(module.group.failure()).getMessage(),
                    "Set the communicator's error handler before the call starts; UCC then works on copies."));
        }
        schedule = null;
        module.unposted.remove(this);
        notices.abandon();
        complete(Outcome.CANCELLED);
    }

    private void closeBuffers() {
        source.close();
        target.close();
        counts.close();
    }

    @Override
    protected void recycle() {
        if (--holders == 0) {
            driver.recycle(this);
        }
    }
}
