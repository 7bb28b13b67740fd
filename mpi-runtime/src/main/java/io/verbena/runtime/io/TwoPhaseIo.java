package io.verbena.runtime.io;

import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.comm.InternalComm;
import io.verbena.runtime.datatype.StridedRuns;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.Outcomes;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Operation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A collective access in two phases. The file is cut into blocks, which are dealt to the aggregators in turn. In each
 * round every rank swaps its pieces of one block with each aggregator, which reads or writes that block whole.
 *
 * <pre>
 * file:        | 0 1 2 0 1 2 | 0 1 2 0 1 2 | 0 1 2 0 1 2 | 0 1 2 ...     the rank that each piece belongs to
 * aggregator:  |      A      |      B      |      A      |      B
 * round:       |             0             |             1
 * </pre>
 *
 * <p>A rank that fails goes on with the rounds, so that nobody is left waiting.
 */
final class TwoPhaseIo {
    private static final int STREAM = CommCore.POINT_TO_POINT;
    private static final int RUNS_TAG = 2;
    private static final int DATA_TAG = 3;
    private static final long PAGE = 4096;

    private final IoRuntime runtime;
    private final InternalComm internal;
    private final Descriptor file;
    private final FileAccess access;
    private final List<Operation> messages = new ArrayList<>();
    private final List<ScratchPool.Block> blocks = new ArrayList<>();
    private final int aggregators;
    private final long blockSize;
    private final long start;
    private final long end;

    /** One rank's pieces of one block: where they lie in the file, and their packed bytes. */
    private record Share(int rank, StridedRuns runs, Payload data, long skipped) {}

    /**
     * What each rank tells the others of its access.
     *
     * @param reach how much of the file its pieces could be spread over, and still be worth merging
     */
    private record Outline(long start, long end, long bytes, long reach, long blockSize, long aggregators) {
        static final int FIELDS = 6;

        static Outline at(long[] all, int rank) {
            int i = rank * FIELDS;
            return new Outline(all[i], all[i + 1], all[i + 2], all[i + 3], all[i + 4], all[i + 5]);
        }
    }

    private TwoPhaseIo(IoRuntime runtime, InternalComm internal, Descriptor file, FileAccess access, Outline whole) {
        this.runtime = runtime;
        this.internal = internal;
        this.file = file;
        this.access = access;
        aggregators = (int) whole.aggregators;
        blockSize = Math.min(whole.blockSize, Math.ceilDiv(whole.end - whole.start, aggregators * PAGE) * PAGE);
        start = whole.start - whole.start % blockSize;
        end = whole.end;
    }

    /** Collective. Carries out the access if the ranks' pieces are small and interleaved, and else returns false on all. */
    static boolean tryRun(IoRuntime runtime, InternalComm internal, Descriptor file, FileAccess access, Hints hints) {
        if (!access.write && access.length > 0) {
            access.attempt(() -> access.length = access.view.readable(access.position, access.length, file.size()));
        }
        long[] all = internal.allGather(outline(runtime, access, hints));
        List<Outline> outlines = IntStream.range(0, internal.size())
                .mapToObj(rank -> Outline.at(all, rank))
                .toList();
        Outline whole = merge(outlines);
        if (whole == null) {
            return false;
        }
        new TwoPhaseIo(runtime, internal, file, access, whole).run();
        return true;
    }

    /** A rank that wants no aggregation offers no aggregators. */
    private static long[] outline(IoRuntime runtime, FileAccess access, Hints hints) {
        View view = access.view;
        boolean willing = (access.write ? hints.aggregatesWrites() : hints.aggregatesReads())
                && runtime.smallPiece > 0
                && (access.length == 0 || view.ascends());
        if (!willing || access.length == 0) {
            return new long[] {0, 0, 0, 0, hints.bufferSize(), willing ? hints.aggregators() : 0};
        }
        long sample = Math.min(access.length, 4 * runtime.smallPiece);
        long runLength = sample / view.runs(access.position, sample).runCount();
        long reach = (long) ((double) access.length / runLength * runtime.smallPiece);
        long end = view.offsetOf(access.position + access.length - 1) + 1;
        return new long[] {
            view.offsetOf(access.position), end, access.length, reach, hints.bufferSize(), hints.aggregators(),
        };
    }

    /** The outline of all accesses together, or null if aggregating them would not pay. */
    private static @Nullable Outline merge(List<Outline> outlines) {
        long aggregators = outlines.size();
        long blockSize = Long.MAX_VALUE;
        long start = Long.MAX_VALUE;
        long end = 0;
        long bytes = 0;
        double reach = 0;
        boolean interleaved = false;
        for (Outline one : outlines.stream()
                .sorted(Comparator.comparingLong(Outline::start))
                .toList()) {
            aggregators = Math.min(aggregators, one.aggregators);
            blockSize = Math.min(blockSize, one.blockSize);
            if (one.bytes > 0) {
                interleaved |= one.start < end;
                start = Math.min(start, one.start);
                end = Math.max(end, one.end);
                bytes += one.bytes;
                reach += (double) one.reach;
            }
        }
        // Sparse pieces would make many rounds of next to nothing, and ranks that read the same bytes gain nothing.
        boolean pays = interleaved && aggregators > 0 && (double) (end - start) <= reach && bytes / 2 < end - start;
        return pays ? new Outline(start, end, bytes, (long) reach, blockSize, aggregators) : null;
    }

    private void run() {
        for (long done = 0; done < end - start; done += aggregators * blockSize) {
            try {
                runRound(start + done);
            } finally {
                blocks.forEach(ScratchPool.Block::release);
                blocks.clear();
            }
        }
    }

    private void runRound(long from) {
        List<Share> own = ownShares(from);
        long[] sizes = new long[2 * internal.size()];
        for (Share share : own) {
            sizes[2 * share.rank] = share.runs.encodedSize();
            sizes[2 * share.rank + 1] = share.data.size();
        }
        List<Share> served = swapRuns(own, internal.allToAll(sizes));
        if (!served.isEmpty()) {
            FileBlock block = new FileBlock(file, take(blockSize));
            served.forEach(share -> block.add(share.runs, share.data));
            runtime.withoutToken(() -> access.attempt(access.write ? block::write : block::read));
        }
        if (!access.write) {
            swapData(own, served);
            awaitMessages();
            for (Share share : own) {
                if (!access.data.isContiguous()) {
                    access.attempt(() -> access.data.unpack(share.skipped, share.data.memory(), 0, share.data.size()));
                }
            }
        }
    }

    /** This rank's share in each aggregator's block, under the aggregator's rank. */
    private List<Share> ownShares(long from) {
        List<Share> shares = new ArrayList<>();
        for (int i = 0; i < aggregators && access.length > 0 && i * blockSize < end - from; i++) {
            long skipped = bytesBefore(from + i * blockSize);
            long bytes = bytesBefore(from + Math.min(end - from, (i + 1) * blockSize)) - skipped;
            if (bytes == 0) {
                continue;
            }
            Payload data = new Payload();
            if (access.data.isContiguous()) {
                data.setBytes(access.data.memory(), access.data.offset() + skipped, bytes);
            } else {
                data.setBytes(take(bytes), 0, bytes);
                if (access.write) {
                    access.attempt(() -> access.data.pack(skipped, data.memory(), 0, bytes));
                }
            }
            int rank = (int) ((long) i * internal.size() / aggregators);
            shares.add(new Share(rank, access.view.runs(access.position + skipped, bytes), data, skipped));
        }
        return shares;
    }

    private long bytesBefore(long offset) {
        return Math.clamp(access.view.positionAt(offset) - access.position, 0, access.length);
    }

    /** Tells the aggregators where the pieces lie, with their data if it is to be written. Returns the shares of this rank's block. */
    private List<Share> swapRuns(List<Share> own, long[] sizes) {
        CommCore comm = internal.communicator();
        List<Share> served = new ArrayList<>();
        List<Runnable> decodings = new ArrayList<>();
        for (int rank = 0; rank < internal.size(); rank++) {
            long size = sizes[2 * rank];
            if (size > 0 && rank != comm.rank()) {
                Memory memory = take(size + sizes[2 * rank + 1]);
                Share share = new Share(
                        rank, new StridedRuns(), new Payload().setBytes(memory, size, sizes[2 * rank + 1]), 0);
                messages.add(comm.receive(STREAM, rank, RUNS_TAG, new Payload().setBytes(memory, 0, size)));
                decodings.add(() -> share.runs.decode(memory.segment(), 0, size));
                served.add(share);
            }
        }
        for (Share share : own) {
            if (share.rank == comm.rank()) {
                served.add(share);
            } else {
                Memory memory = take(share.runs.encodedSize());
                share.runs.encode(memory.segment(), 0);
                messages.add(comm.send(
                        STREAM,
                        share.rank,
                        RUNS_TAG,
                        new Payload().setBytes(memory, 0, share.runs.encodedSize()),
                        false));
            }
        }
        if (access.write) {
            swapData(served, own);
        }
        awaitMessages();
        decodings.forEach(Runnable::run);
        return served;
    }

    private void swapData(List<Share> incoming, List<Share> outgoing) {
        CommCore comm = internal.communicator();
        for (Share share : incoming) {
            if (share.rank != comm.rank()) {
                messages.add(comm.receive(STREAM, share.rank, DATA_TAG, share.data));
            }
        }
        for (Share share : outgoing) {
            if (share.rank != comm.rank()) {
                messages.add(comm.send(STREAM, share.rank, DATA_TAG, share.data, false));
            }
        }
    }

    private void awaitMessages() {
        for (Operation message : messages) {
            runtime.engine.await(message);
            access.fail(Outcomes.failureOf(message, internal.communicator().peerFailures()));
            message.release();
        }
        messages.clear();
        // What has not arrived must be neither decoded nor written.
        MpiError lost = internal.communicator().failure();
        if (lost != null) {
            throw lost;
        }
    }

    private Memory take(long bytes) {
        blocks.add(runtime.take(bytes));
        return blocks.getLast().memory();
    }
}
