package mpi;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.io.FileAccess;
import io.verbena.runtime.io.FileCall;
import io.verbena.runtime.io.OpenFile;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What every call on a file needs. The public class is built up from here. Public methods must be neither final nor
 * static, or reflection on it could not call them.
 */
abstract class FileHandle {
    /** That of the standard's {@code MPI_FILE_NULL}. */
    static final ErrorRoute DEFAULT_ERRORS = new ErrorRoute("a file that is not open", Errhandler.RETURN);

    @SuppressWarnings("this-escape")
    final ErrorRoute errors = new ErrorRoute(this, DEFAULT_ERRORS.handler());

    /** Null once closed. */
    @Nullable
    OpenFile file;

    String name = "";
    FileView view = new FileView(0, MPI.BYTE, MPI.BYTE, "native");
    private @Nullable Split split;

    /** A split collective that has begun, which here means that it is done. */
    private record Split(boolean write, FileCall.Pointer pointer, Status status) {}

    /** The body of a call. It runs with the progress token held, and may throw {@link MpiError}. */
    interface Call<T> {
        T run(OpenFile file) throws MPIException;
    }

    final <T> T call(Call<T> body) throws MPIException {
        Library library = Library.enter();
        try {
            OpenFile live = file;
            if (live == null) {
                throw new MpiError(ErrorClass.FILE, "the file has been closed");
            }
            return body.run(live);
        } catch (MpiError e) {
            throw errors.raise(e);
        } finally {
            library.exit();
        }
    }

    final void run(Consumer<OpenFile> body) throws MPIException {
        call(live -> {
            body.accept(live);
            return live;
        });
    }

    final Status move(
            boolean write,
            FileCall.Pointer pointer,
            boolean collective,
            long offset,
            @Nullable Object buffer,
            long count,
            Datatype type)
            throws MPIException {
        return call(live -> {
            FileAccess done = live.access(
                    collective,
                    () -> {
                        if (collective) {
                            checkNoSplit();
                        }
                        FileCall.Manner manner = collective ? FileCall.Manner.TOGETHER : FileCall.Manner.ALONE;
                        return new FileCall(write, pointer, manner, offset, buffer, count, Datatype.mapOf(type));
                    },
                    DataRepresentations.of(view.getDataRep(), type));
            done.run(done);
            return Status.of(done);
        });
    }

    final Request start(
            boolean write, FileCall.Pointer pointer, long offset, @Nullable Object buffer, long count, Datatype type)
            throws MPIException {
        return call(live -> {
            FileCall described = new FileCall(
                    write, pointer, FileCall.Manner.BACKGROUND, offset, buffer, count, Datatype.mapOf(type));
            FileAccess started = live.access(false, () -> described, DataRepresentations.of(view.getDataRep(), type));
            return new Request(started, started, errors);
        });
    }

    final void begin(
            boolean write, FileCall.Pointer pointer, long offset, @Nullable Object buffer, long count, Datatype type)
            throws MPIException {
        split = new Split(write, pointer, move(write, pointer, true, offset, buffer, count, type));
    }

    final Status end(boolean write, FileCall.Pointer pointer) throws MPIException {
        return call(_ -> {
            Split begun = split;
            if (begun == null || begun.write != write || begun.pointer != pointer) {
                throw new MpiError(ErrorClass.OTHER, "no split collective of this kind has begun on the file");
            }
            split = null;
            return begun.status;
        });
    }

    final void checkNoSplit() {
        if (split != null) {
            throw new MpiError(ErrorClass.OTHER, "a split collective has begun on the file; call its End method first");
        }
    }

    /** Names the file. */
    @Override
    public String toString() {
        return "file " + name;
    }
}
