package io.verbena.runtime.io;

import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.buffer.StagedCopy;
import io.verbena.runtime.buffer.UserBuffers;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.memory.BufferLostException;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Epilogue;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * One read or write, from the user's buffer to its end. Making one checks the buffer. Once it is done, run it as its own
 * epilogue, and release it.
 */
public final class FileAccess extends Operation implements Epilogue {
    final boolean write;
    final View view;
    final Payload data = new Payload();

    /** Where it starts in the view. */
    long position;

    /** The bytes to move, which for a read end with the file. */
    long length;

    @Nullable
    MpiError failure;

    private final TypeMap type;
    private final @Nullable Representation representation;
    private @Nullable StagedCopy copy;

    FileAccess(UserBuffers buffers, View view, FileCall call, @Nullable Representation representation) {
        this.write = call.write();
        this.view = view;
        this.type = call.type();
        this.representation = representation;
        Access access = write ? Access.READ : Access.WRITE;
        copy = representation == null
                ? buffers.open(
                        data, call.buffer(), call.count(), type, access, call.manner() != FileCall.Manner.BACKGROUND)
                : buffers.stage(data, call.buffer(), call.count(), type, access);
        length = data.size();
        setEpilogue(this);
        if (write) {
            convert();
        }
    }

    /** Sets where it starts. */
    void place(long position) {
        view.limitOf(position, length);
        this.position = position;
    }

    private void convert() {
        if (representation != null && length > 0) {
            long count = Math.ceilDiv(length, type.size());
            try {
                representation.convert(write, data.memory().segment().asSlice(0, count * type.size()), type, count);
            } catch (MpiError e) {
                discard();
                throw e;
            }
        }
    }

    /** Keeps the first failure of a step for the end. */
    void attempt(Runnable step) {
        try {
            step.run();
        } catch (MpiError e) {
            fail(e);
        } catch (BufferLostException | IllegalStateException e) {
            fail(IoRuntime.bufferLost(e));
        }
    }

    void fail(@Nullable MpiError error) {
        failure = failure == null ? error : failure;
    }

    void finish() {
        setStatus(Pml.ANY, Pml.ANY, failure == null ? length : 0);
        complete(Outcome.OK);
    }

    void discard() {
        if (copy != null) {
            copy.discard();
        }
        copy = null;
    }

    /** Ends the copy, if there still is one. What a read has brought goes to the user's buffer. */
    void deliver() {
        StagedCopy staged = copy;
        if (staged != null && failure == null && !write) {
            attempt(() -> {
                convert();
                copy = null;
                staged.finish(length);
            });
        }
        discard();
    }

    @Override
    public void run(Operation done) {
        deliver();
        if (failure != null) {
            throw failure;
        }
    }

    @Override
    public boolean isConfined() {
        return copy != null && copy.isConfined();
    }

    @Override
    public boolean isForAnotherThread() {
        return copy != null && copy.isForAnotherThread();
    }
}
