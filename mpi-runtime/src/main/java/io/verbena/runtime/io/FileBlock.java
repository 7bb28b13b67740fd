package io.verbena.runtime.io;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.datatype.StridedRuns;
import io.verbena.spi.memory.Payload;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** An aggregator's block of a file, with the pieces that the ranks have in it. It needs no progress token. */
final class FileBlock {
    private final Descriptor file;
    private final Memory image;
    private final List<Pieces> all = new ArrayList<>();
    private long start = Long.MAX_VALUE;
    private long end;
    private long bytes;

    private record Pieces(StridedRuns runs, Memory packed, long at) {}

    /** The image is native memory with room for the block. */
    FileBlock(Descriptor file, Memory image) {
        this.file = file;
        this.image = image;
    }

    void add(StridedRuns runs, Payload contiguous) {
        all.add(new Pieces(runs, contiguous.memory(), contiguous.offset()));
        start = Math.min(start, runs.lowest());
        end = Math.max(end, runs.highest());
        bytes += contiguous.size();
    }

    void read() {
        synchronized (file) {
            boolean locked = file.lockToRead(start, end - start);
            try {
                file.read(image.segment(), 0, start, end - start);
            } finally {
                if (locked) {
                    file.unlock();
                }
            }
        }
        for (Pieces pieces : all) {
            pieces.runs.pack(image, -start, pieces.packed, pieces.at);
        }
    }

    void write() {
        boolean gaps = bytes < end - start || covered().nextClearBit(0) < end - start;
        if (!gaps) {
            assemble();
        }
        synchronized (file) {
            boolean locked = file.lockToWrite(start, end - start);
            try {
                if (!gaps) {
                    file.write(image.segment(), 0, start, end - start);
                } else if (file.rewritesGaps() && file.isReadable()) {
                    file.read(image.segment(), 0, start, end - start);
                    assemble();
                    file.write(image.segment(), 0, start, end - start);
                } else {
                    assemble();
                    writeAroundGaps();
                }
            } finally {
                if (locked) {
                    file.unlock();
                }
            }
        }
    }

    private void assemble() {
        for (Pieces pieces : all) {
            pieces.runs.unpack(image, -start, pieces.packed, pieces.at);
        }
    }

    private void writeAroundGaps() {
        BitSet covered = covered();
        for (int from = 0; from >= 0; ) {
            int to = covered.nextClearBit(from);
            file.write(image.segment(), from, start + from, to - from);
            from = covered.nextSetBit(to);
        }
    }

    /** Counting bytes is not enough to rule out a gap, since ranks may write the same ones. */
    private BitSet covered() {
        BitSet covered = new BitSet((int) (end - start));
        for (Pieces pieces : all) {
            pieces.runs.forEachRun(
                    (offset, length) -> covered.set((int) (offset - start), (int) (offset - start + length)));
        }
        return covered;
    }
}
