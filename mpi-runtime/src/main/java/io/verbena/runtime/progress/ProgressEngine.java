package io.verbena.runtime.progress;

import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.linux.CpuMigration;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.progress.Awaitable;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Progress;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets threads into the runtime one at a time, and has those that wait drive the components.
 *
 * <pre>{@code
 * engine.enter();
 * try {
 *     Operation receive = pml.receive(context, source, tag, payload);
 *     engine.await(receive);
 *     ...
 * } finally {
 *     engine.exit();
 * }
 * }</pre>
 *
 * <p>A wait spins, then yields, then sleeps. It lends the token to other threads meanwhile, so a scratch object that
 * threads share does not keep its contents across a wait.
 */
public final class ProgressEngine {
    /** The timeout of a wait that has none. */
    public static final long FOREVER = Long.MAX_VALUE;

    private static final int POLLS_PER_CLOCK = 32;
    private static final long BARE_YIELD_NANOS = 800;
    private static final int YIELDS_IN_A_TURN = 3;
    private static final int SHARED_TURNS = 32;
    private static final long LONGEST_PEER_TURN_NANOS = 100_000;
    private static final long MOVE_EVERY_NANOS = 1_000_000;
    private static final int MOST_DRAINING_TURNS = 100_000;
    private static final int SLEEP_FRACTION = 100;
    private static final int CROWDED_SLEEP_FRACTION = 8;

    private final ProcessContext context;
    private final Progress progress;
    private final ProgressToken token;
    private final HelperThread helper;
    private final int spinPolls;
    private final int firstTurns;
    private final long spinNanos;
    private final boolean adapts;
    private final long yieldNanos;
    private final int sleepFraction;
    private final long maxSleepNanos;

    private long spinningSince;
    private boolean advanced;

    /** How many yields in a row have let in something that soon gave the core back, as a peer does that shares it. */
    private long sharedTurns;

    private long quickestYield = BARE_YIELD_NANOS;
    private long lastMove;

    /** Those of the helper's count of polls that found nothing, in a test or in a wait that has come to sleeping. */
    private int vainPolls;

    private volatile @Nullable Runnable beforeSleep;
    private @Nullable WaitWatcher watcher;
    private CallObserver @Nullable [] observers;

    public ProgressEngine(ProcessContext context) {
        this.context = context;
        progress = context.progress();
        token = new ProgressToken(context.settings().get(ProgressDeclarations.BIAS_AFTER));
        helper = new HelperThread(context, token);
        Settings settings = context.settings();
        boolean yieldAtOnce = settings.isSet(ProgressDeclarations.YIELD_WHEN_IDLE)
                ? settings.get(ProgressDeclarations.YIELD_WHEN_IDLE)
                : context.hosts().isCrowded();
        spinPolls = yieldAtOnce ? 0 : settings.get(ProgressDeclarations.SPIN_POLLS);
        firstTurns = Math.min(spinPolls, 2 * POLLS_PER_CLOCK - 1);
        spinNanos = settings.isSet(ProgressDeclarations.SPIN_POLLS) && !settings.isSet(ProgressDeclarations.SPIN_MICROS)
                ? Long.MAX_VALUE
                : settings.get(ProgressDeclarations.SPIN_MICROS) * 1000L;
        adapts = !settings.isSet(ProgressDeclarations.SPIN_POLLS) && !settings.isSet(ProgressDeclarations.SPIN_MICROS);
        // The other hosts may be containers on these very cores, which a yield does not reach and a sleep does.
        boolean sleepSoon =
                yieldAtOnce && context.hosts().spansMachines() && !settings.isSet(ProgressDeclarations.YIELD_MICROS);
        yieldNanos =
                settings.get(sleepSoon ? ProgressDeclarations.CROWDED_YIELD_MICROS : ProgressDeclarations.YIELD_MICROS)
                        * 1000L;
        sleepFraction = sleepSoon ? CROWDED_SLEEP_FRACTION : SLEEP_FRACTION;
        maxSleepNanos = settings.get(ProgressDeclarations.SLEEP_MICROS) * 1000L;
    }

    /** Starts the helper thread. Call once the cards have been exchanged. */
    public void startHelper() {
        helper.start();
    }

    /** Call with the token held, before the components close. */
    public void stopHelper() {
        helper.finish();
    }

    /** Takes the progress token. Calls nest. */
    public void enter() {
        token.acquire();
    }

    public void exit() {
        token.release();
    }

    /** Like {@link #enter}, for a call of the application's. */
    @Hot
    public void enterCall() {
        token.acquire();
        if (observers != null) {
            for (CallObserver observer : observers) {
                observer.entered();
            }
        }
    }

    @Hot
    public void exitCall() {
        try {
            if (observers != null) {
                for (CallObserver observer : observers) {
                    observer.leaving();
                }
            }
        } finally {
            token.release();
        }
    }

    /** Call with the token held. */
    public void observeCalls(CallObserver observer) {
        CallObserver[] more = observers == null ? new CallObserver[1] : Arrays.copyOf(observers, observers.length + 1);
        more[more.length - 1] = observer;
        observers = more;
    }

    /** Call with the token held. */
    public void stopObserving(CallObserver observer) {
        if (observers != null) {
            List<CallObserver> rest = new ArrayList<>(List.of(observers));
            rest.remove(observer);
            observers = rest.isEmpty() ? null : rest.toArray(new CallObserver[0]);
        }
    }

    /**
     * Changes whenever a poll finds work or a wait begins, and stands while threads only sleep in waits or test in vain.
     * Read without the token, it may be out by two.
     */
    public int moves() {
        return helper.polls - vainPolls + helper.finds;
    }

    /** Changes as long as some thread sleeps in a wait or tests in vain. A hint: it is read without the token. */
    public int vainPolls() {
        return vainPolls;
    }

    /** Has each waiting thread run an action before it sleeps, with the token held; null ends that. Any thread may call. */
    public void beforeSleep(@Nullable Runnable action) {
        beforeSleep = action;
    }

    /** Starts or, with null, ends the watching of waits. Call with the token held. */
    public void watchWaits(@Nullable WaitWatcher watcher) {
        this.watcher = watcher;
    }

    /** A test, or a wait for something else than the operation itself, calls this each time that it finds one unfinished. */
    public void noteWait(Operation operation) {
        if (watcher != null) {
            watcher.waitsFor(operation);
        }
    }

    /** Every probe calls this each time that it looks. */
    public void noteProbe(int context, int source, int tag, boolean found) {
        if (watcher != null) {
            watcher.probed(context, source, tag, found);
        }
    }

    /** Drives everything once, as a test or a probe does. Never call from a listener or a poller. */
    @Inline
    public int poll() {
        helper.polls++;
        try {
            return progress.poll();
        } catch (RuntimeException | Error e) {
            throw fail(e);
        }
    }

    /**
     * Polls for a test or a probe that has found nothing. The application is probably calling in a loop, so this gives
     * way to other threads, and on a crowded host to other ranks.
     */
    public void pollPolitely() {
        if (pollForTest() == 0 && (spinPolls == 0 || token.hasRivals())) {
            giveWay(0);
        }
    }

    /** Like {@link #pollPolitely}, for a call that has done work of its own, so that a loop of them is no wait. */
    public void pollInPassing() {
        if (poll() == 0 && (spinPolls == 0 || token.hasRivals())) {
            giveWay(0);
        }
    }

    /** Takes in what has arrived. Other jobs may go on sending, so it stops after a while. */
    public void drain() {
        int turns = 0;
        while (turns < MOST_DRAINING_TURNS && sweep() > 0) {
            turns++;
        }
    }

    /** Like {@link #poll}, for a call that counts as waiting if it finds nothing time after time. */
    public int pollForTest() {
        int work = poll();
        if (work == 0) {
            vainPolls++;
            if (watcher != null) {
                watcher.polledInVain(false);
            }
        }
        return work;
    }

    /** Waits, whatever happens meanwhile. */
    @Inline
    public void await(Awaitable awaited) {
        if (!awaited.isDone()) {
            await(awaited, null, false, FOREVER);
        }
    }

    /**
     * Drives progress until something is done. Every wait in the library is this one.
     *
     * @param scope whose failure ends the wait, if any
     * @param timeoutNanos or {@link #FOREVER}
     */
    @Hot
    @Inline
    public WaitResult await(Awaitable awaited, @Nullable FailureScope scope, boolean interruptible, long timeoutNanos) {
        for (int turns = 0; !awaited.isDone(); turns++) {
            if (!spin(turns)) {
                return awaitAtLength(awaited, scope, interruptible, timeoutNanos, turns);
            }
        }
        return WaitResult.DONE;
    }

    /**
     * One of a wait's first turns, if there is to be another. Most waits end in those. The loop around it is the caller's,
     * which knows what it waits for, so that C2 need not compile a common one again for each new kind of wait.
     */
    @Hot(apart = true)
    private boolean spin(int turns) {
        // One test for both, since C2 throws its code away when a branch is first taken.
        if ((firstTurns - 1 - turns | -sharedTurns) < 0 || watcher != null || token.hasRivals()) {
            return false;
        }
        if (turns == POLLS_PER_CLOCK - 1) {
            spinningSince = System.nanoTime();
        }
        if (poll() == 0) {
            Thread.onSpinWait();
        }
        return true;
    }

    @Hot(apart = true)
    private WaitResult awaitAtLength(
            Awaitable awaited, @Nullable FailureScope scope, boolean interruptible, long timeoutNanos, long turns) {
        long start = timeoutNanos == FOREVER ? 0 : System.nanoTime();
        WaitResult otherwise = null;
        long idleness = turns;
        while (!awaited.isDone()) {
            if (otherwise != null) {
                return otherwise;
            }
            if (watcher != null && awaited instanceof Operation operation) {
                watcher.waitsFor(operation);
            }
            if (advanced) {
                advanced = false;
                idleness = 0;
            }
            idleness = step(idleness, scope);
            // A turn that only spins is kept short.
            if (idleness > 0) {
                continue;
            }
            if (scope != null && scope.failure() != null) {
                otherwise = WaitResult.FAILED;
            } else if (interruptible && Thread.currentThread().isInterrupted()) {
                otherwise = WaitResult.INTERRUPTED;
            } else if (timeoutNanos != FOREVER && System.nanoTime() - start > timeoutNanos) {
                otherwise = WaitResult.TIMED_OUT;
            }
        }
        return WaitResult.DONE;
    }

    /** Like {@link #noteWait(Operation)}, for an {@link Awaitable} that works while it is asked. If it moved, its wait spins anew. */
    @Inline
    public void noteWait(Operation operation, boolean moved) {
        advanced = moved;
        noteWait(operation);
    }

    /**
     * One turn of a wait.
     *
     * @param idleness 0 at first, then the last result: a count of idle polls, or minus the time that spinning ended
     */
    @Inline
    private long step(long idleness, @Nullable FailureScope scope) {
        int work = poll();
        if (token.hasRivals()) {
            return work > 0 ? lend() : rest(idleness, scope);
        }
        if (work > 0) {
            return 0;
        }
        if (idleness < 0
                || idleness >= spinPolls
                || sharedTurns > 0
                || ((idleness + 1) % POLLS_PER_CLOCK == 0 && hasSpunEnough(idleness))) {
            return rest(idleness, scope);
        }
        Thread.onSpinWait();
        return idleness + 1;
    }

    @Cold
    private long lend() {
        giveWay(0);
        return 0;
    }

    /** A poll takes a hundred times longer while it is interpreted, so counting them is not enough. */
    @Inline
    private boolean hasSpunEnough(long polls) {
        long now = System.nanoTime();
        if (polls < POLLS_PER_CLOCK) {
            spinningSince = now;
        }
        return now - spinningSince >= spinNanos;
    }

    @Hot(apart = true)
    private long rest(long idleness, @Nullable FailureScope scope) {
        long now = (System.nanoTime() & Long.MAX_VALUE) | 1;
        long since = idleness < 0 ? -idleness : now;
        long waited = now - since;
        if (sharedTurns > 0 && spinPolls > 0 && now - lastMove > MOVE_EVERY_NANOS) {
            vainPolls += waited > yieldNanos ? 1 : 0;
            partFromPeer(now);
        } else if (waited < yieldNanos) {
            giveWay(0);
            long away = (System.nanoTime() & Long.MAX_VALUE) - now;
            quickestYield = away < quickestYield ? away : quickestYield;
            boolean shared = adapts && away > YIELDS_IN_A_TURN * quickestYield && away < LONGEST_PEER_TURN_NANOS;
            sharedTurns = shared ? sharedTurns + 1 : 0;
        } else if (sweep() > 0) {
            return 0;
        } else {
            noteSleep(waited, scope);
            giveWay(Math.clamp(waited / sleepFraction, 1, maxSleepNanos));
        }
        return -since;
    }

    /**
     * The kernel takes a tenth of a second to part two busy threads. It may wake a sleeper on an idle core, but does not
     * look for one on a host that has lately been full, as when compilers ran. So about every second try forces a move.
     */
    @Cold
    private void partFromPeer(long now) {
        lastMove = now;
        // The clock's low bits keep two peers from moving together.
        boolean forced = sharedTurns >= SHARED_TURNS && (now & 64) == 0;
        if (!forced || !CpuMigration.leaveCpu()) {
            giveWay(1);
        }
        sharedTurns = 1;
    }

    @Hot(apart = true)
    private void giveWay(long sleepNanos) {
        int depth = token.suspend();
        if (sleepNanos == 0) {
            Pause.briefly();
        } else {
            Pause.sleep(sleepNanos);
        }
        // A rival that is asleep would otherwise never find the token free.
        while (token.hasRivals() && token.isFree()) {
            Pause.briefly();
        }
        token.resume(depth);
    }

    @Cold
    private void noteSleep(long waited, @Nullable FailureScope scope) {
        // This turn's poll and sweep. A wait's first turn is a move, even where waits sleep at once.
        vainPolls += waited > 0 ? 2 : 0;
        if (watcher != null) {
            watcher.polledInVain(true);
        }
        if (scope != null) {
            scope.beforeSleep();
        }
        Runnable action = beforeSleep;
        if (action != null) {
            action.run();
        }
    }

    @Cold
    private int sweep() {
        helper.polls++;
        try {
            return progress.sweep();
        } catch (RuntimeException | Error e) {
            throw fail(e);
        }
    }

    @Cold
    private Error fail(Throwable cause) {
        return context.fail(cause instanceof VerbenaException known ? known : brokenBy(cause));
    }

    /** A transport that was cut short in mid-step may have lost a message, so the job cannot go on. */
    static VerbenaException brokenBy(Throwable cause) {
        StringWriter stack = new StringWriter();
        cause.printStackTrace(new PrintWriter(stack));
        return new VerbenaException(
                "moving messages failed with " + stack.toString().strip(),
                cause instanceof VirtualMachineError
                        ? "Give the JVM more memory (-Xmx) or stack (-Xss)."
                        : "Unless it came from the application's own callback, this is a fault in Verbena.",
                cause);
    }
}
