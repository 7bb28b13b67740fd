package mpi;

import static io.verbena.runtime.io.FileCall.Pointer.INDIVIDUAL;
import static io.verbena.runtime.io.FileCall.Pointer.NONE;
import static io.verbena.runtime.io.FileCall.Pointer.SHARED;

import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.io.FileAccess;
import io.verbena.runtime.io.FileCall;
import io.verbena.runtime.io.OpenFile;
import java.nio.Buffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A file that the ranks of a communicator have opened together.
 *
 * <p>Each rank sees the file through its {@linkplain #setView view}, at first as plain bytes. Offsets and positions
 * count the view's elementary types; sizes and the view's displacement count bytes. A blocking collective call that
 * fails does so on every rank. Unlike those of other handles, errors are thrown by default.
 */
public final class File implements AutoCloseable {
    private static final boolean READ = false;
    private static final boolean WRITE = true;
    private static final boolean ALONE = false;
    private static final boolean ALL = true;
    /** That of the standard's {@code MPI_FILE_NULL}. */
    private static final ErrorRoute DEFAULT_ERRORS = new ErrorRoute("a file that is not open", Errhandler.RETURN);

    private final ErrorRoute errors = new ErrorRoute(this, DEFAULT_ERRORS.handler());

    /** Null once closed. */
    private @Nullable OpenFile file;

    private String name = "";
    private FileView view = new FileView(0, MPI.BYTE, MPI.BYTE, "native");
    private @Nullable Split split;

    /** A split collective that has begun, which here means that it is done. */
    private record Split(boolean write, FileCall.Pointer pointer, Status status) {}

    /**
     * Collective. Opens a file.
     *
     * @param amode one of {@code MPI.MODE_RDONLY}, {@code _WRONLY} and {@code _RDWR}, with any other file modes
     */
    public File(Comm comm, String filename, int amode) throws MPIException {
        this(comm, filename, amode, MPI.INFO_NULL);
    }

    /** The same, with hints. */
    public File(Comm comm, String filename, int amode, Info info) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            name = String.valueOf(filename);
            file = Comm.handleOf(comm).openFile(filename, amode, () -> {
                Arguments.given(filename, ErrorClass.BAD_FILE, "the file's name");
                return Info.hintsOf(info);
            });
        } catch (MpiError e) {
            throw errors.raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Collective. Waits for the non-blocking accesses, and closes the file. Does nothing if it is closed already. */
    @Override
    public void close() throws MPIException {
        if (file != null) {
            Calls.closing(() -> run(live -> {
                file = null;
                live.close();
            }));
        }
    }

    /** Tells whether the file has been closed. */
    public boolean isNull() {
        return file == null;
    }

    /** Deletes a file. Not collective. */
    public static void delete(String filename) throws MPIException {
        withoutFile(() -> OpenFile.delete(Arguments.given(filename, ErrorClass.BAD_FILE, "the file's name")));
    }

    /** The same; no hint applies. */
    public static void delete(String filename, Info info) throws MPIException {
        delete(filename);
    }

    /** Adds a data representation that this process's views may name. */
    public static void registerDataRep(String name, DataRepresentation representation) throws MPIException {
        withoutFile(() -> DataRepresentations.register(name, representation));
    }

    /** Sets the handler that files start with, which also hears of failures to open and delete. */
    public static void setDefaultErrhandler(Errhandler errhandler) throws MPIException {
        withoutFile(() -> DEFAULT_ERRORS.setHandler(errhandler));
    }

    /** Returns the handler that files start with. */
    public static Errhandler getDefaultErrhandler() throws MPIException {
        return Calls.call(_ -> DEFAULT_ERRORS.handler());
    }

    private static void withoutFile(Runnable body) throws MPIException {
        Calls.run(_ -> {
            try {
                body.run();
            } catch (MpiError e) {
                throw DEFAULT_ERRORS.raise(e);
            }
        });
    }

    /** Collective. Cuts or lengthens the file to a number of bytes. */
    public void setSize(long size) throws MPIException {
        run(live -> live.resize(size));
    }

    /** Collective. Reserves storage for the first {@code size} bytes. It never shortens the file. */
    public void preallocate(long size) throws MPIException {
        run(live -> live.preallocate(size));
    }

    /** Returns the size in bytes. */
    public long getSize() throws MPIException {
        return call(OpenFile::size);
    }

    /** Returns the processes that opened the file. */
    public Group getGroup() throws MPIException {
        return call(live -> new Group(live.group()));
    }

    /** Returns the modes that the file was opened with. */
    public int getAMode() throws MPIException {
        return call(OpenFile::accessMode);
    }

    /** Adds hints, or changes their values. */
    public void setInfo(Info info) throws MPIException {
        run(live -> live.addHints(Info.hintsOf(info)));
    }

    /** Returns a copy of the hints in force. */
    public Info getInfo() throws MPIException {
        return call(live -> Info.reporting(live.hints()));
    }

    /**
     * Collective. From now on this rank sees only the data of {@code filetype}, repeated from byte {@code disp} on. Both
     * file pointers go to the start of the view.
     *
     * @param disp in a file opened with {@code MPI.MODE_SEQUENTIAL}, {@code MPI.DISPLACEMENT_CURRENT}
     * @param etype the unit of offsets, of which the file type is made
     * @param datarep {@code "native"}, {@code "internal"}, {@code "external32"}, {@code "external32-padded"}, or a
     *     registered name
     */
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep) throws MPIException {
        setView(disp, etype, filetype, datarep, MPI.INFO_NULL);
    }

    /** The same, and adds hints. */
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep, Info info) throws MPIException {
        run(live -> {
            live.together(() -> {
                checkNoSplit();
                Datatype.describedBy(etype);
                Datatype.mapOf(filetype);
                DataRepresentations.layoutOf(DataRepresentations.known(datarep), filetype);
                live.addHints(Info.hintsOf(info));
            });
            String known = DataRepresentations.known(datarep);
            long start = live.setView(disp, Datatype.describedBy(etype), DataRepresentations.layoutOf(known, filetype));
            view = new FileView(start, etype.newHandle(), filetype.newHandle(), known);
        });
    }

    /** Returns the view. Its derived types are new handles, which the caller may free. */
    public FileView getView() {
        FileView now = view;
        return new FileView(
                now.getDisp(), now.getEType().newHandle(), now.getFileType().newHandle(), now.getDataRep());
    }

    /**
     * Moves this rank's file pointer.
     *
     * @param whence {@code MPI.SEEK_SET}, {@code MPI.SEEK_CUR} or {@code MPI.SEEK_END}
     */
    public void seek(long offset, int whence) throws MPIException {
        run(live -> live.seek(offset, whence));
    }

    /** Returns this rank's file pointer. */
    public long getPosition() throws MPIException {
        return call(OpenFile::position);
    }

    /** Collective. Like {@link #seek}, for the shared file pointer. */
    public void seekShared(long offset, int whence) throws MPIException {
        run(live -> live.seekShared(offset, whence));
    }

    /** Returns the shared file pointer. */
    public long getPositionShared() throws MPIException {
        return call(OpenFile::sharedPosition);
    }

    /** Returns the byte of the file at which an offset of the view lies. */
    public long getByteOffset(long offset) throws MPIException {
        return call(live -> live.byteOffset(offset));
    }

    /** Returns a datatype's extent in the file, in base elements. Only in external32 may it differ from that in memory. */
    public int getTypeExtent(Datatype type) throws MPIException {
        return call(_ -> {
            long extent = DataRepresentations.layoutOf(view.getDataRep(), type).extent();
            return type.inBaseElements(extent);
        });
    }

    /** Like {@link #getTypeExtent}, in bytes and for any size. */
    public long getTypeExtentInBytes(Datatype type) throws MPIException {
        return call(_ -> DataRepresentations.layoutOf(view.getDataRep(), type).extent());
    }

    /** Collective. In atomic mode, accesses that overlap take effect one after another, each as a whole. */
    public void setAtomicity(boolean atomicity) throws MPIException {
        run(live -> live.setAtomic(atomicity));
    }

    /** Tells whether the file is in atomic mode. */
    public boolean getAtomicity() throws MPIException {
        return call(OpenFile::isAtomic);
    }

    /** Collective. Returns when all ranks' writes have reached the storage device. */
    public void sync() throws MPIException {
        run(OpenFile::sync);
    }

    /** Sets the error handler. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        run(_ -> errors.setHandler(errhandler));
    }

    /** Returns the error handler in force. */
    public Errhandler getErrhandler() throws MPIException {
        return call(_ -> errors.handler());
    }

    /** Runs the error handler with a code, as if a call had failed. If the handler returns, so does this call. */
    public void callErrhandler(int errorCode) throws MPIException {
        call(live -> live);
        errors.call(errorCode);
    }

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

    private <T> T call(Calls.Body<OpenFile, T> body) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            OpenFile live = file;
            if (live == null) {
                throw new MpiError(ErrorClass.FILE, "the file has been closed");
            }
            return body.run(live);
        } catch (MpiError e) {
            throw errors.raise(e);
        } finally {
            runtime.exit();
        }
    }

    private void run(Consumer<OpenFile> body) throws MPIException {
        call(live -> {
            body.accept(live);
            return live;
        });
    }

    private Status move(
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

    private Request start(
            boolean write, FileCall.Pointer pointer, long offset, @Nullable Object buffer, long count, Datatype type)
            throws MPIException {
        return call(live -> {
            FileCall described = new FileCall(
                    write, pointer, FileCall.Manner.BACKGROUND, offset, buffer, count, Datatype.mapOf(type));
            FileAccess started = live.access(false, () -> described, DataRepresentations.of(view.getDataRep(), type));
            return new Request(Calls.running().requests.adopt(started), errors);
        });
    }

    private void begin(
            boolean write, FileCall.Pointer pointer, long offset, @Nullable Object buffer, long count, Datatype type)
            throws MPIException {
        split = new Split(write, pointer, move(write, pointer, true, offset, buffer, count, type));
    }

    private Status end(boolean write, FileCall.Pointer pointer) throws MPIException {
        return call(_ -> {
            Split begun = split;
            if (begun == null || begun.write != write || begun.pointer != pointer) {
                throw new MpiError(ErrorClass.OTHER, "no split collective of this kind has begun on the file");
            }
            split = null;
            return begun.status;
        });
    }

    private void checkNoSplit() {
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
