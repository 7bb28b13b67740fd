package io.verbena.runtime.coll.offload;

import io.verbena.mca.Log;
import io.verbena.spi.coll.Offload;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Poller;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the communicators of one process share of the library. It drives that, and their calls in flight. */
final class OffloadDriver implements Poller {
    static final int LOG_LIBRARY = 1;
    static final int LOG_TEAMS = 2;
    static final int LOG_CALLS = 3;

    /** Polls between two looks at what seldom matters: an idle library, and notices of failure. A power of two. */
    private static final int POLLS_PER_LOOK = 64;

    final ProcessContext context;
    final Pml pml;
    final Offload library;
    final OffloadedKinds kinds;
    final Log log;

    /** By id, the teams that have one. */
    final Map<Integer, TeamSetUp> teams = new HashMap<>();

    long calls;
    long copiedBytes;

    private final double nanosPerByte;
    private final List<Task> tasks = new ArrayList<>();
    private final ArrayDeque<OffloadedCall> idle = new ArrayDeque<>();
    private int polls;

    /** Until when the calls in flight may be moving data. */
    private long busyUntil;

    /** Something that the library is working on. */
    interface Task {
        /** Returns whether it has ended. A thorough turn also looks for what is rare. */
        boolean advance(boolean thorough);
    }

    OffloadDriver(ProcessContext context, Pml pml, Offload library, OffloadedKinds kinds, Log log) {
        this.context = context;
        this.pml = pml;
        this.library = library;
        this.kinds = kinds;
        this.log = log;
        nanosPerByte = 1e9 / context.settings().get(UccComponent.SLOWEST_RATE);
        context.perfVariables().add("coll_ucc_calls", "Collectives that UCC has completed.", () -> calls);
        context.perfVariables()
                .add(
                        "coll_ucc_copied_bytes",
                        "Bytes copied because UCC could not be given their buffer.",
                        () -> copiedBytes);
    }

    OffloadedCall newCall() {
        OffloadedCall call = idle.pollLast();
        return call != null ? call : new OffloadedCall(this);
    }

    void recycle(OffloadedCall call) {
        idle.addLast(call);
    }

    /** Drives a task, which moves so many bytes, until it ends. */
    void watch(Task task, long bytes) {
        if (!task.advance(false)) {
            long now = System.nanoTime();
            busyUntil = (tasks.isEmpty() || busyUntil - now < 0 ? now : busyUntil) + (long) (bytes * nanosPerByte);
            tasks.add(task);
        }
    }

    @Override
    public int poll() {
        boolean thorough = (++polls & (POLLS_PER_LOOK - 1)) == 0;
        return thorough || !tasks.isEmpty() ? advance(thorough) : 0;
    }

    /** Work that the library may be doing counts here, so that a long call neither sleeps nor is taken for stuck. */
    @Override
    public int sweep() {
        int ended = advance(true);
        return !tasks.isEmpty() && busyUntil - System.nanoTime() > 0 ? ended + 1 : ended;
    }

    private int advance(boolean thorough) {
        for (int turns = thorough ? Math.max(1, tasks.size()) : 1; turns > 0; turns--) {
            library.progress();
        }
        int kept = 0;
        int count = tasks.size();
        for (int i = 0; i < count; i++) {
            Task task = tasks.get(i);
            if (!task.advance(thorough)) {
                tasks.set(kept++, task);
            }
        }
        while (tasks.size() > kept) {
            tasks.removeLast();
        }
        return count - kept;
    }

    boolean isIdle() {
        return tasks.isEmpty();
    }

    /** Collective. Call when every rank is idle. */
    void close() {
        for (TeamSetUp team : List.copyOf(teams.values())) {
            team.close();
        }
        library.close();
    }
}
