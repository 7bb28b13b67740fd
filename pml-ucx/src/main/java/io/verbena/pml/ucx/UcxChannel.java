package io.verbena.pml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.btl.Rdma;
import io.verbena.spi.job.Peer;
import io.verbena.spi.rcache.RegistrationCache;
import io.verbena.spi.ucx.UcxNetDevices;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;

/**
 * The windows' endpoint to one peer, and the transfers on it.
 *
 * <pre>
 * started --+-- a get or an atomic operation --------------------------> done
 *           +-- a put --> unflushed --> one flush for all that wait ---> done
 * </pre>
 */
final class UcxChannel {
    /** The {@code ucp_ep_h}. */
    final long endpoint;

    /** Whether puts and gets need no help from the peer. */
    final boolean movesData;

    /** Whether they do so with no RDMA device. */
    final boolean copiesByKernel;

    private final UcxWindows windows;
    private final Peer peer;
    private final boolean hasAtomics;
    private final ArrayDeque<UcxTransfer> started = new ArrayDeque<>();
    private final ArrayDeque<UcxTransfer> unflushed = new ArrayDeque<>();

    /** How many of the unflushed the flush that is under way covers. */
    private int flushing;

    private long flush;
    private long wordsKey;
    private long failure = Ucp.OK;
    private boolean awake;

    UcxChannel(UcxWindows windows, Peer peer, long endpoint) {
        this.windows = windows;
        this.peer = peer;
        this.endpoint = endpoint;
        List<UcxLane> lanes = UcxLane.of(endpoint);
        movesData = lanes.stream().anyMatch(lane -> movesData(lane.resource()));
        copiesByKernel = lanes.stream().noneMatch(lane -> UcxNetDevices.isRdma(lane.resource()));
        hasAtomics = lanes.stream().anyMatch(UcxLane::atomics);
    }

    /** Whether a resource puts and gets by itself. UCX emulates that on the others, and on a single copy before 1.16. */
    static boolean movesData(String resource) {
        return resource.matches("(rc|dc)_.*")
                || (resource.matches("(cma|knem|xpmem)/.*") && UcxLibrary.isAtLeast(1, 16));
    }

    /** Returns a {@code ucp_rkey_h}, or 0 for a key that is empty or of no use here. */
    long unpack(byte[] key) {
        if (key.length == 0 || hasFailed()) {
            return 0;
        }
        try (Arena arena = Arena.ofConfined();
                var _ = windows.worker.logHandler().listen()) {
            MemorySegment handle = arena.allocate(JAVA_LONG);
            return (byte) UcxLibrary.symbols().call("ucp_ep_rkey_unpack", endpoint, key, handle) == Ucp.OK
                    ? handle.get(JAVA_LONG, 0)
                    : 0;
        }
    }

    /** Likewise for the block of the peer's words, which all windows share. */
    long wordsKey(byte[] key) {
        if (wordsKey == 0 && hasAtomics) {
            wordsKey = unpack(key);
        }
        return key.length == 0 ? 0 : wordsKey;
    }

    static void forget(long key) {
        if (key != 0) {
            UcxLibrary.symbols().call("ucp_rkey_destroy", key);
        }
    }

    void forgetKeys() {
        forget(wordsKey);
    }

    boolean hasFailed() {
        return failure != Ucp.OK;
    }

    void move(boolean put, RegistrationCache.Use local, long length, long address, long key, Rdma.Completion done) {
        Objects.checkFromIndexSize(0, length, local.length());
        long param = windows.param.reset().memoryHandle(local.localKey()).address();
        begin(put ? UcxTransfer.Kind.NEEDS_FLUSH : UcxTransfer.Kind.GET, done).request =
                hasFailed() ? failure : UcpOneSided.move(put, endpoint, local.address(), length, address, key, param);
    }

    void update(int operation, long operand, long value, long address, long key, Rdma.Completion done) {
        UcxTransfer transfer = begin(UcxTransfer.Kind.ATOMIC, done);
        RawMemory.putLong(transfer.operand, operand);
        RawMemory.putLong(transfer.reply, value);
        long param = windows.param.reset().word(transfer.reply).address();
        transfer.request =
                hasFailed() ? failure : UcpOneSided.atomic(endpoint, operation, transfer.operand, address, key, param);
    }

    /** Completes once the endpoint is connected, and all that came before has arrived. */
    void flush(Rdma.Completion done) {
        begin(UcxTransfer.Kind.NEEDS_FLUSH, done).request = failure;
    }

    private UcxTransfer begin(UcxTransfer.Kind kind, Rdma.Completion done) {
        UcxTransfer transfer = windows.idleTransfers.isEmpty() ? new UcxTransfer() : windows.idleTransfers.pop();
        transfer.kind = kind;
        transfer.done = done;
        started.add(transfer);
        if (!awake) {
            awake = true;
            windows.wake(this);
        }
        return transfer;
    }

    /** Returns how many puts and gets have ended. What their completions start waits for the next poll. */
    int poll() {
        int work = 0;
        for (int left = started.size(); left > 0 && Ucp.hasEnded(started.element().request); left--) {
            UcxTransfer transfer = started.remove();
            boolean succeeded = collect(transfer.request);
            if (succeeded && transfer.kind == UcxTransfer.Kind.NEEDS_FLUSH) {
                unflushed.add(transfer);
            } else {
                work += transfer.kind == UcxTransfer.Kind.ATOMIC ? 0 : 1;
                end(transfer, succeeded);
            }
        }
        if (flushing == 0 && !unflushed.isEmpty()) {
            flushing = unflushed.size();
            flush = hasFailed()
                    ? failure
                    : Ucp.flush(endpoint, windows.param.reset().address());
        }
        if (flushing > 0 && Ucp.hasEnded(flush)) {
            for (boolean succeeded = collect(flush); flushing > 0; flushing--, work++) {
                end(unflushed.remove(), succeeded);
            }
        }
        return work;
    }

    private boolean collect(long request) {
        long status = Ucp.collect(request);
        failure = hasFailed() ? failure : status;
        return status == Ucp.OK;
    }

    private void end(UcxTransfer transfer, boolean succeeded) {
        if (!succeeded && transfer.kind == UcxTransfer.Kind.ATOMIC) {
            // A put or get can be done again by messages, but nobody knows what became of the lock.
            windows.process.peerLost(
                    peer,
                    new VerbenaException(
                            windows.process.self() + " cannot reach the lock of a window at " + peer + ": UCX says \""
                                    + Ucp.describe(failure) + "\".",
                            "See whether that process has ended, and whether the network between the hosts is up."));
        }
        Rdma.Completion done = Objects.requireNonNull(transfer.done);
        long previous = RawMemory.getLong(transfer.reply);
        transfer.done = null;
        windows.idleTransfers.push(transfer);
        done.onTransferDone(succeeded, previous);
    }

    /** Returns true if nothing is under way, and the channel need not be polled until it asks again. */
    boolean tryToRest() {
        awake = !started.isEmpty() || !unflushed.isEmpty();
        return !awake;
    }
}
