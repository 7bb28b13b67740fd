package io.verbena.platform.memory;

import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Lends native memory for temporary copies, and keeps what comes back. Call with the progress token held. */
public final class ScratchPool {
    private static final int SMALLEST_CLASS = 8;
    private static final int ALIGNMENT = 64;

    private final List<ArrayDeque<Block>> idleByClass = new ArrayList<>();
    private final long idleLimit;
    private long idleBytes;

    /** Keeps at most {@code idleLimit} bytes that nobody is using. */
    public ScratchPool(long idleLimit) {
        this.idleLimit = idleLimit;
    }

    /** Lends at least {@code size} bytes, with any contents, aligned to a cache line. */
    public Block take(long size) {
        int sizeClass = classOf(size);
        if (1L << sizeClass > idleLimit) {
            return new Block(size);
        }
        Block block = idle(sizeClass).pollLast();
        if (block == null) {
            return new Block(1L << sizeClass);
        }
        idleBytes -= block.memory.size();
        return block;
    }

    private static int classOf(long size) {
        return Math.max(SMALLEST_CLASS, Long.SIZE - Long.numberOfLeadingZeros(Math.max(size, 1) - 1));
    }

    private ArrayDeque<Block> idle(int sizeClass) {
        while (idleByClass.size() <= sizeClass) {
            idleByClass.add(new ArrayDeque<>());
        }
        return idleByClass.get(sizeClass);
    }

    /** Memory on loan. */
    public final class Block {
        private final Arena arena = Arena.ofShared();
        private final Memory memory;

        private Block(long size) {
            memory = Memory.ofLibrary(arena.allocate(size, ALIGNMENT));
        }

        public Memory memory() {
            return memory;
        }

        /** Ends the loan. Call once, when no operation uses the memory any more. */
        public void release() {
            int sizeClass = classOf(memory.size());
            if (idleBytes + (1L << sizeClass) > idleLimit) {
                arena.close();
            } else {
                idleBytes += memory.size();
                idle(sizeClass).addLast(this);
            }
        }
    }
}
