package io.verbena.bench.mpj;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Two ranks that exchange arrays, and check what they get. Rank 0 prints lines of the form {@code time KEY SECONDS}. */
public abstract class ArrayJob {
    private static final long WARM_UP_NANOS = 500_000_000L;
    private static final long BATCH_NANOS = 20_000_000;
    private static final int BATCHES = 11;

    protected final int rank;
    protected final int peer;

    private final double[] part = new double[1];
    private final double[] sum = new double[1];

    /** One repetition, which returns whether its result is right. */
    protected interface Step {
        boolean run(int step) throws Exception;
    }

    protected ArrayJob(int rank) {
        this.rank = rank;
        peer = 1 - rank;
    }

    protected abstract void send(double[] values) throws Exception;

    protected abstract void receive(double[] values) throws Exception;

    protected abstract void sum(double[] own, double[] all) throws Exception;

    /** Times what only this API can do. */
    protected void timeMore() throws Exception {}

    /** Runs {@code warm}, {@code cold} or {@code short}. */
    public final void run(String mode) throws Exception {
        if (mode.equals("warm")) {
            timeWarm("8B", 2, pingPong(1));
            timeWarm("1MiB", 2, pingPong(1 << 17));
            timeWarm("allreduce", 1, this::allreduce);
            timeMore();
            return;
        }
        Step pingPong = pingPong(64);
        allreduce(0);
        long start = System.nanoTime();
        List<Double> means = new ArrayList<>();
        for (int step = 1, mark = 1000; step <= (mode.equals("cold") ? 100_000 : 1000); step++) {
            check(pingPong.run(step) && allreduce(step));
            if (step == mark) {
                means.add((System.nanoTime() - start) / 1e9 / mark);
                mark *= 10;
            }
        }
        for (int i = 0, mark = 1000; i < means.size(); i++, mark *= 10) {
            report(Integer.toString(mark), means.get(i));
        }
    }

    private Step pingPong(int length) {
        double[] out = new double[length];
        double[] in = new double[length];
        return step -> {
            out[length - 1] = step + rank;
            if (rank == 0) {
                send(out);
                receive(in);
            } else {
                receive(in);
                send(out);
            }
            return in[length - 1] == step + peer;
        };
    }

    private boolean allreduce(int step) throws Exception {
        part[0] = step;
        sum(part, sum);
        return sum[0] == 2.0 * step;
    }

    /** Reports the median batch's time for one of a step's {@code ways}. */
    protected final void timeWarm(String key, int ways, Step step) throws Exception {
        int steps = 1;
        for (double spent = 0; spent < WARM_UP_NANOS; ) {
            double nanos = batch(step, steps);
            spent += nanos;
            steps *= nanos < BATCH_NANOS ? 2 : 1;
        }
        double[] times = new double[BATCHES];
        for (int i = 0; i < BATCHES; i++) {
            times[i] = batch(step, steps) / 1e9 / steps / ways;
        }
        Arrays.sort(times);
        report(key, times[BATCHES / 2]);
    }

    /** Returns the same time on both ranks. */
    private double batch(Step step, int steps) throws Exception {
        long start = System.nanoTime();
        for (int i = 1; i <= steps; i++) {
            check(step.run(i));
        }
        part[0] = (double) (System.nanoTime() - start);
        sum(part, sum);
        return sum[0] / 2;
    }

    private static void check(boolean right) {
        if (!right) {
            throw new IllegalStateException("a wrong value has arrived");
        }
    }

    private void report(String key, double seconds) {
        if (rank == 0) {
            System.out.println("time " + key + " " + seconds);
        }
    }
}
