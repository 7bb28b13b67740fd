package io.verbena.runtime.progress;

import io.verbena.mca.Declarations;
import io.verbena.mca.Param;
import java.util.List;

/** Declares the parameters of waiting and of the helper thread. */
public final class ProgressDeclarations implements Declarations {
    static final Param<Boolean> YIELD_WHEN_IDLE = Param.bool("mpi_yield_when_idle")
            .defaultValue("false")
            .level(5)
            .help("Give up the CPU as soon as a wait finds nothing to do. Unless set, this is on where a host has more"
                    + " ranks than cores.");
    static final Param<Integer> SPIN_POLLS = Param.integer("mpi_wait_spin_polls")
            .defaultValue("2000")
            .range("0", "1g")
            .level(6)
            .help(
                    "Idle polls after which a waiting thread starts to yield the CPU between polls, if mpi_wait_spin_us has not passed before.");
    static final Param<Integer> SPIN_MICROS = Param.integer("mpi_wait_spin_us")
            .defaultValue("10")
            .range("0", "1g")
            .level(6)
            .help(
                    "Microseconds of idle polls after which a waiting thread starts to yield the CPU, which a JIT compiler or a peer may need. There is no such limit if only mpi_wait_spin_polls is set.");
    static final Param<Integer> YIELD_MICROS = Param.integer("mpi_wait_yield_us")
            .defaultValue("10000")
            .range("0", "1g")
            .level(6)
            .help("Microseconds of yielding after which a waiting thread starts to sleep between polls.");
    static final Param<Integer> CROWDED_YIELD_MICROS = Param.integer("mpi_wait_crowded_yield_us")
            .defaultValue("1000")
            .range("0", "1g")
            .level(6)
            .help(
                    "Stands in for mpi_wait_yield_us, unless that is set, on a host with more ranks than cores in a job of"
                            + " several hosts. A sleep there may be an eighth of the time waited so far.");
    static final Param<Integer> SLEEP_MICROS = Param.integer("mpi_wait_sleep_us")
            .defaultValue("1000")
            .range("1", "1000000")
            .level(6)
            .help("Longest sleep between polls, in microseconds. A sleep is also at most a hundredth of the time"
                    + " waited so far.");
    static final Param<Integer> HELPER_MICROS = Param.integer("mpi_helper_interval_us")
            .defaultValue("5000")
            .range("10", "10000000")
            .level(6)
            .help("Microseconds that the application must stay out of MPI before the helper thread drives progress"
                    + " for it.");
    static final Param<Boolean> PROGRESS_THREAD = Param.bool("mpi_progress_thread")
            .defaultValue("false")
            .level(4)
            .help("Have the helper thread drive progress all the time that the application is outside MPI, so that"
                    + " messages overlap with computation. It takes a core of its own.");

    static final Param<Integer> BIAS_AFTER = Param.integer("mpi_lock_bias_after")
            .defaultValue("1000")
            .range("1", "2147483647")
            .level(9)
            .help("MPI calls in a row after which one thread enters the library without an atomic instruction, until"
                    + " another thread calls.");

    /** Called by {@link java.util.ServiceLoader}. */
    public ProgressDeclarations() {}

    @Override
    public List<Param<?>> parameters() {
        return List.of(
                YIELD_WHEN_IDLE,
                SPIN_POLLS,
                SPIN_MICROS,
                YIELD_MICROS,
                CROWDED_YIELD_MICROS,
                SLEEP_MICROS,
                HELPER_MICROS,
                PROGRESS_THREAD,
                BIAS_AFTER);
    }
}
