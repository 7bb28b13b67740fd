package io.verbena.runtime.io;

import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.runtime.datatype.StridedRuns;

/**
 * Carries out one rank's access by itself. Pieces that lie close together are read as one block. They are written one
 * by one, since writing a block back would undo what another program has put into its gaps, unless the application has
 * vouched that none does. Then a lock keeps the ranks from undoing each other's.
 *
 * <p>Make and {@link #close()} it with the progress token held. {@link #run()} needs none.
 */
final class DataSieving implements Runnable, AutoCloseable {
    private final Descriptor file;
    private final FileAccess access;
    private final View view;
    private final long step;
    private final long smallPiece;
    private final boolean atomic;
    private final boolean inPlace;
    private final long stagingSize;

    /** The packed data, if the system cannot use the buffer itself; and then a block of the file. */
    private final ScratchPool.Block work;

    private boolean mayMerge;

    DataSieving(IoRuntime runtime, Descriptor file, FileAccess access, long bufferSize, boolean atomic) {
        this.file = file;
        this.access = access;
        this.view = access.view;
        this.smallPiece = runtime.smallPiece;
        this.atomic = atomic;
        inPlace = access.data.isContiguous() && access.data.memory().segment().isNative();
        step = inPlace && view.isContiguous() ? access.length : bufferSize;
        stagingSize = inPlace ? 0 : Math.min(step, access.length);
        work = runtime.take(stagingSize + (view.isContiguous() ? 0 : Math.min(step, limit() - start())));
    }

    private long start() {
        return view.ascends() ? view.offsetOf(access.position) : 0;
    }

    private long limit() {
        return view.ascends() && access.length > 0
                ? view.offsetOf(access.position + access.length - 1) + 1
                : view.limitOf(access.position, access.length);
    }

    @Override
    public void run() {
        if (access.length > 0) {
            access.attempt(this::moveUnderLock);
        }
    }

    private void moveUnderLock() {
        synchronized (file) {
            if (atomic) {
                file.lock(access.write, start(), limit() - start());
            }
            boolean locked = atomic
                    || (access.write
                            ? file.lockToWrite(start(), limit() - start())
                            : file.lockToRead(start(), limit() - start()));
            try {
                mayMerge = view.ascends() && (!access.write || (file.rewritesGaps() && file.isReadable()));
                if (!access.write) {
                    access.length = view.readable(access.position, access.length, file.sizeUnderLock());
                }
                for (long done = 0; done < access.length; ) {
                    done += moveNext(done);
                }
            } finally {
                if (locked) {
                    file.unlock();
                }
            }
        }
    }

    /** Moves what lies in the next block of the file, and returns its bytes. */
    private long moveNext(long done) {
        long position = access.position + done;
        long bytes = Math.min(step, access.length - done);
        long first = view.offsetOf(position);
        if (mayMerge && view.offsetOf(position + bytes - 1) - first >= step) {
            bytes = view.positionAt(first + step) - position;
        }
        Memory scratch = work.memory();
        Memory stream = inPlace ? access.data.memory() : scratch;
        long at = inPlace ? access.data.offset() + done : 0;
        if (access.write && !inPlace) {
            access.data.pack(done, stream, 0, bytes);
        }
        StridedRuns runs = view.runs(position, bytes);
        long span = runs.highest() - first;
        if (!mayMerge || runs.isOneRun() || span / runs.runCount() > smallPiece) {
            file.moveEach(access.write, runs, stream.segment(), at);
        } else if (access.write) {
            file.read(scratch.segment(), stagingSize, first, span);
            runs.unpack(scratch, stagingSize - first, stream, at);
            file.write(scratch.segment(), stagingSize, first, span);
        } else {
            file.read(scratch.segment(), stagingSize, first, span);
            runs.pack(scratch, stagingSize - first, stream, at);
        }
        if (!access.write && !inPlace) {
            access.data.unpack(done, stream, 0, bytes);
        }
        return bytes;
    }

    @Override
    public void close() {
        work.release();
    }
}
