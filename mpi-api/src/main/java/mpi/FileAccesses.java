package mpi;

import static io.verbena.runtime.io.FileCall.Pointer.INDIVIDUAL;
import static io.verbena.runtime.io.FileCall.Pointer.NONE;
import static io.verbena.runtime.io.FileCall.Pointer.SHARED;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * The calls that read and write a file. A file pointer moves past the elements that were asked for. A read stops at the
 * end of the file, and its status says how much it got.
 */
abstract class FileAccesses extends FileHandle {
    private static final boolean READ = false;
    private static final boolean WRITE = true;
    private static final boolean ALONE = false;
    private static final boolean ALL = true;

    /** Reads at an offset of the view. */
    public Status readAt(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return move(READ, NONE, ALONE, offset, buf, count, type);
    }

    /** The same, for any count. */
    public Status readAt(long offset, @Nullable Object buf, long count, Datatype type) throws MPIException {
        return move(READ, NONE, ALONE, offset, buf, count, type);
    }

    /** Starts a {@code readAt}. */
    public Request iReadAt(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return start(READ, NONE, offset, buf, count, type);
    }

    /** The same, for any kind of buffer and any count. */
    public Request iReadAt(long offset, @Nullable Object buf, long count, Datatype type) throws MPIException {
        return start(READ, NONE, offset, buf, count, type);
    }

    /** Writes at an offset of the view. */
    public Status writeAt(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return move(WRITE, NONE, ALONE, offset, buf, count, type);
    }

    /** The same, for any count. */
    public Status writeAt(long offset, @Nullable Object buf, long count, Datatype type) throws MPIException {
        return move(WRITE, NONE, ALONE, offset, buf, count, type);
    }

    /** Starts a {@code writeAt}. */
    public Request iWriteAt(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return start(WRITE, NONE, offset, buf, count, type);
    }

    /** The same, for any kind of buffer and any count. */
    public Request iWriteAt(long offset, @Nullable Object buf, long count, Datatype type) throws MPIException {
        return start(WRITE, NONE, offset, buf, count, type);
    }

    /** Collective. Reads at an offset of the view, merging the ranks' small pieces. */
    public Status readAtAll(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return move(READ, NONE, ALL, offset, buf, count, type);
    }

    /** The same, for any count. */
    public Status readAtAll(long offset, @Nullable Object buf, long count, Datatype type) throws MPIException {
        return move(READ, NONE, ALL, offset, buf, count, type);
    }

    /** Starts a {@code readAtAll}, in which each rank merges only its own pieces. */
    public Request iReadAtAll(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return start(READ, NONE, offset, buf, count, type);
    }

    /** The same, for any kind of buffer and any count. */
    public Request iReadAtAll(long offset, @Nullable Object buf, long count, Datatype type) throws MPIException {
        return start(READ, NONE, offset, buf, count, type);
    }

    /** Collective. The first half of a {@code readAtAll}. A file has one split call at a time. */
    public void readAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        begin(READ, NONE, offset, buf, count, type);
    }

    /** Ends {@link #readAtAllBegin}, and returns its status. */
    public Status readAtAllEnd(@Nullable Object buf) throws MPIException {
        return end(READ, NONE);
    }

    /** Collective. Writes at an offset of the view, merging the ranks' small pieces. */
    public Status writeAtAll(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return move(WRITE, NONE, ALL, offset, buf, count, type);
    }

    /** The same, for any count. */
    public Status writeAtAll(long offset, @Nullable Object buf, long count, Datatype type) throws MPIException {
        return move(WRITE, NONE, ALL, offset, buf, count, type);
    }

    /** Starts a {@code writeAtAll}, in which each rank merges only its own pieces. */
    public Request iWriteAtAll(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return start(WRITE, NONE, offset, buf, count, type);
    }

    /** The same, for any kind of buffer and any count. */
    public Request iWriteAtAll(long offset, @Nullable Object buf, long count, Datatype type) throws MPIException {
        return start(WRITE, NONE, offset, buf, count, type);
    }

    /** Collective. The first half of a {@code writeAtAll}. A file has one split call at a time. */
    public void writeAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        begin(WRITE, NONE, offset, buf, count, type);
    }

    /** Ends {@link #writeAtAllBegin}, and returns its status. */
    public Status writeAtAllEnd(@Nullable Object buf) throws MPIException {
        return end(WRITE, NONE);
    }

    /** Reads at this rank's file pointer. */
    public Status read(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return move(READ, INDIVIDUAL, ALONE, 0, buf, count, type);
    }

    /** The same, for any count. */
    public Status read(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return move(READ, INDIVIDUAL, ALONE, 0, buf, count, type);
    }

    /** Starts a {@code read}. */
    public Request iRead(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return start(READ, INDIVIDUAL, 0, buf, count, type);
    }

    /** The same, for any kind of buffer and any count. */
    public Request iRead(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return start(READ, INDIVIDUAL, 0, buf, count, type);
    }

    /** Writes at this rank's file pointer. */
    public Status write(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return move(WRITE, INDIVIDUAL, ALONE, 0, buf, count, type);
    }

    /** The same, for any count. */
    public Status write(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return move(WRITE, INDIVIDUAL, ALONE, 0, buf, count, type);
    }

    /** Starts a {@code write}. */
    public Request iWrite(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return start(WRITE, INDIVIDUAL, 0, buf, count, type);
    }

    /** The same, for any kind of buffer and any count. */
    public Request iWrite(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return start(WRITE, INDIVIDUAL, 0, buf, count, type);
    }

    /** Collective. Reads at this rank's file pointer, merging the ranks' small pieces. */
    public Status readAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return move(READ, INDIVIDUAL, ALL, 0, buf, count, type);
    }

    /** The same, for any count. */
    public Status readAll(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return move(READ, INDIVIDUAL, ALL, 0, buf, count, type);
    }

    /** Starts a {@code readAll}, in which each rank merges only its own pieces. */
    public Request iReadAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return start(READ, INDIVIDUAL, 0, buf, count, type);
    }

    /** The same, for any kind of buffer and any count. */
    public Request iReadAll(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return start(READ, INDIVIDUAL, 0, buf, count, type);
    }

    /** Collective. The first half of a {@code readAll}. A file has one split call at a time. */
    public void readAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begin(READ, INDIVIDUAL, 0, buf, count, type);
    }

    /** Ends {@link #readAllBegin}, and returns its status. */
    public Status readAllEnd(@Nullable Object buf) throws MPIException {
        return end(READ, INDIVIDUAL);
    }

    /** Collective. Writes at this rank's file pointer, merging the ranks' small pieces. */
    public Status writeAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return move(WRITE, INDIVIDUAL, ALL, 0, buf, count, type);
    }

    /** The same, for any count. */
    public Status writeAll(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return move(WRITE, INDIVIDUAL, ALL, 0, buf, count, type);
    }

    /** Starts a {@code writeAll}, in which each rank merges only its own pieces. */
    public Request iWriteAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return start(WRITE, INDIVIDUAL, 0, buf, count, type);
    }

    /** The same, for any kind of buffer and any count. */
    public Request iWriteAll(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return start(WRITE, INDIVIDUAL, 0, buf, count, type);
    }

    /** Collective. The first half of a {@code writeAll}. A file has one split call at a time. */
    public void writeAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begin(WRITE, INDIVIDUAL, 0, buf, count, type);
    }

    /** Ends {@link #writeAllBegin}, and returns its status. */
    public Status writeAllEnd(@Nullable Object buf) throws MPIException {
        return end(WRITE, INDIVIDUAL);
    }

    /** Reads at the shared file pointer. */
    public Status readShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return move(READ, SHARED, ALONE, 0, buf, count, type);
    }

    /** The same, for any count. */
    public Status readShared(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return move(READ, SHARED, ALONE, 0, buf, count, type);
    }

    /** Starts a {@code readShared}. */
    public Request iReadShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return start(READ, SHARED, 0, buf, count, type);
    }

    /** The same, for any kind of buffer and any count. */
    public Request iReadShared(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return start(READ, SHARED, 0, buf, count, type);
    }

    /** Writes at the shared file pointer. */
    public Status writeShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return move(WRITE, SHARED, ALONE, 0, buf, count, type);
    }

    /** The same, for any count. */
    public Status writeShared(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return move(WRITE, SHARED, ALONE, 0, buf, count, type);
    }

    /** Starts a {@code writeShared}. */
    public Request iWriteShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return start(WRITE, SHARED, 0, buf, count, type);
    }

    /** The same, for any kind of buffer and any count. */
    public Request iWriteShared(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return start(WRITE, SHARED, 0, buf, count, type);
    }

    /** Collective. Reads at the shared file pointer, in the order of the ranks. */
    public Status readOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return move(READ, SHARED, ALL, 0, buf, count, type);
    }

    /** The same, for any count. */
    public Status readOrdered(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return move(READ, SHARED, ALL, 0, buf, count, type);
    }

    /** Collective. The first half of a {@code readOrdered}. A file has one split call at a time. */
    public void readOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begin(READ, SHARED, 0, buf, count, type);
    }

    /** Ends {@link #readOrderedBegin}, and returns its status. */
    public Status readOrderedEnd(@Nullable Object buf) throws MPIException {
        return end(READ, SHARED);
    }

    /** Collective. Writes at the shared file pointer, in the order of the ranks. */
    public Status writeOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return move(WRITE, SHARED, ALL, 0, buf, count, type);
    }

    /** The same, for any count. */
    public Status writeOrdered(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return move(WRITE, SHARED, ALL, 0, buf, count, type);
    }

    /** Collective. The first half of a {@code writeOrdered}. A file has one split call at a time. */
    public void writeOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begin(WRITE, SHARED, 0, buf, count, type);
    }

    /** Ends {@link #writeOrderedBegin}, and returns its status. */
    public Status writeOrderedEnd(@Nullable Object buf) throws MPIException {
        return end(WRITE, SHARED);
    }
}
