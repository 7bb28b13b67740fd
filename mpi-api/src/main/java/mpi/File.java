package mpi;

import io.verbena.runtime.comm.InternalComm;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.io.OpenFile;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A file that the ranks of a communicator have opened together.
 *
 * <p>Each rank sees the file through its {@linkplain #setView view}, at first as plain bytes. Offsets and positions
 * count the view's elementary types; sizes and the view's displacement count bytes. A blocking collective call that
 * fails does so on every rank. Unlike those of other handles, errors are thrown by default.
 */
public final class File extends FileAccesses implements AutoCloseable {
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
        Library library = Library.enter();
        InternalComm internal = null;
        try {
            name = String.valueOf(filename);
            internal = Cohorts.of(library, comm);
            Map<String, String> hints = new LinkedHashMap<>();
            internal.together(() -> {
                Arguments.given(filename, ErrorClass.BAD_FILE, "the file's name");
                hints.putAll(Info.hintsOf(info));
            });
            file = new OpenFile(library.files(), internal, filename, amode, hints);
        } catch (MpiError e) {
            if (internal != null) {
                internal.close();
            }
            throw errors.raise(e);
        } finally {
            library.exit();
        }
    }

    /** Collective. Waits for the non-blocking accesses, and closes the file. Does nothing if it is closed already. */
    @Override
    public void close() throws MPIException {
        if (file != null) {
            Library.closing(() -> run(live -> {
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
        return Library.call(_ -> DEFAULT_ERRORS.handler());
    }

    private static void withoutFile(Runnable body) throws MPIException {
        Library.run(_ -> {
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
        return call(live -> new Info(live.hints()));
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
}
