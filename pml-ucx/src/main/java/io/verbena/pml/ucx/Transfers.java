package io.verbena.pml.ucx;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.memory.NativeCall;
import io.verbena.spi.job.ProcessContext;
import java.lang.invoke.MethodHandles;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Pools the transfers, and finds out when they end. Testing a request is quicker than a call back from C, but takes
 * time at every poll, so a few are tested and UCX calls back for the rest. A callback only queues: operations complete
 * outside UCX.
 */
final class Transfers {
    private final ProcessContext process;
    private final long worker;
    private final Options options = new Options();
    private final Match match = new Match();
    private final List<Transfer> all = new ArrayList<>();
    private final ArrayDeque<Transfer> idle = new ArrayDeque<>();
    private final ArrayDeque<Transfer> ended = new ArrayDeque<>();
    private final ArrayDeque<Transfer> endedInBackground = new ArrayDeque<>();
    private final Transfer[] tested;
    private final long sendCallback;
    private final long receiveCallback;
    private int testedCount;
    private int queued;
    private @Nullable Packing packing;

    Transfers(ProcessContext process, long worker) {
        NativeCall.prepare();
        this.process = process;
        this.worker = worker;
        tested = new Transfer[process.settings().get(UcxParams.POLLED_REQUESTS)];
        sendCallback =
                Native.callback(MethodHandles.lookup(), this, "onSent", void.class, long.class, byte.class, long.class);
        receiveCallback = Native.callback(
                MethodHandles.lookup(), this, "onReceived", void.class, long.class, byte.class, long.class, long.class);
    }

    long worker() {
        return worker;
    }

    /** How many sends are {@link Transfer.Background#QUEUED}. */
    int queued() {
        return queued;
    }

    @Hot
    Transfer take() {
        Transfer transfer = idle.pollLast();
        if (transfer == null) {
            transfer = new Transfer(this, all.size() + 1);
            all.add(transfer);
        }
        return transfer;
    }

    void recycle(Transfer transfer) {
        idle.addLast(transfer);
    }

    Transfer numbered(long number) {
        return all.get((int) number - 1);
    }

    /** The options to start a transfer with. {@link #track} must follow. */
    @Hot
    Options optionsFor(Transfer transfer) {
        options.reset();
        return willTest(transfer)
                ? options
                : options.callback(transfer.to == null ? receiveCallback : sendCallback, transfer.number);
    }

    long packingDatatype() {
        if (packing == null) {
            packing = new Packing(this);
        }
        return packing.datatype();
    }

    private boolean willTest(Transfer transfer) {
        return testedCount < tested.length && transfer.background == Transfer.Background.NO;
    }

    /** Follows a transfer for which UCX has returned a request. */
    @Hot
    void track(Transfer transfer, long request) {
        transfer.started(request);
        if (!willTest(transfer)) {
            queued += transfer.background == Transfer.Background.QUEUED ? 1 : 0;
        } else if (transfer.hasEnded()) {
            transfer.collect(match);
        } else {
            tested[testedCount++] = transfer;
        }
    }

    void onSent(long request, byte status, long number) {
        try {
            Transfer transfer = numbered(number);
            (transfer.background == Transfer.Background.NO ? ended : endedInBackground).add(transfer);
        } catch (RuntimeException | Error e) {
            throw failInCallback(e);
        }
    }

    void onReceived(long request, byte status, long info, long number) {
        onSent(request, status, number);
    }

    /** Drives UCX, and completes only what has no listener. */
    @Hot
    int pollBackground() {
        int work = Ucp.progress(worker);
        for (; !endedInBackground.isEmpty(); work++) {
            Transfer transfer = endedInBackground.remove();
            if (transfer.background == Transfer.Background.QUEUED) {
                queued--;
            } else {
                Objects.requireNonNull(transfer.to).throttle.sampleReceived();
            }
            transfer.collect(match);
        }
        return work;
    }

    @Hot
    int poll() {
        int work = pollBackground();
        // A listener may add to the end of the list, which this has passed, or shorten it.
        for (int i = testedCount - 1; i >= 0; i--) {
            Transfer transfer = tested[i];
            if (i < testedCount && transfer.hasEnded()) {
                tested[i] = tested[--testedCount];
                transfer.collect(match);
                work++;
            }
        }
        for (; !ended.isEmpty(); work++) {
            ended.remove().collect(match);
        }
        return work;
    }

    /** Completes a transfer that UCX has ended, without waiting for the next poll. */
    void collectNow(Transfer transfer) {
        int index = Arrays.asList(tested).subList(0, testedCount).indexOf(transfer);
        if (index >= 0) {
            tested[index] = tested[--testedCount];
        }
        if (index >= 0 || ended.removeLastOccurrence(transfer)) {
            transfer.collect(match);
        }
    }

    Error failToReceive(long status) {
        return process.failForLostPeer(new VerbenaException(
                process.self() + " could not receive a message: UCX says \"" + Ucp.describe(status) + "\".",
                "See whether the sender has ended, and whether the network between the hosts is up."));
    }

    /** Nothing may be thrown into C, so the job ends here. */
    Error failInCallback(Throwable cause) {
        return process.fail(new VerbenaException(
                process.self() + " failed while UCX was moving a message: " + cause + ".",
                "If it ran out of memory or stack, give the JVM more (-Xmx, -Xss).",
                cause));
    }

    /** Gives up whatever the application left unfinished. */
    void abandonAll() {
        for (Transfer transfer : all) {
            if (transfer.isWithUcx()) {
                transfer.askToCancel();
                transfer.abandon();
            }
        }
    }

    /** Call once the worker is gone. */
    void close() {
        if (packing != null) {
            packing.close();
        }
    }
}
