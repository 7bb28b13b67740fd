package mpi;

import io.verbena.platform.memory.Memory;
import io.verbena.runtime.buffer.TypeChecks;
import io.verbena.runtime.comm.InternalComm;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.osc.Window;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Memory that the ranks of a communicator open to each other's puts, gets and accumulates.
 *
 * <p>A window's {@code size} and {@code dispUnit} count elements of the buffer's class, or bytes of a
 * {@code MemorySegment}. Making and freeing a window are collective. Errors in making one go to the communicator's
 * handler; the window's own starts as {@code MPI.ERRORS_ARE_FATAL}.
 */
public final class Win extends WinAccesses implements Freeable {
    /** Stands for no window. */
    public static final int WIN_NULL = 0;

    /** Allocate memory that other ranks reach only through the window. */
    public static final int FLAVOR_PRIVATE = 0;

    /** Allocate memory that the other ranks, all on this host, may also load and store. */
    public static final int FLAVOR_SHARED = 1;

    /** The flavour of a window over the application's own buffer. */
    public static final int FLAVOR_CREATED = 2;

    /** The flavour of a window to which memory is attached. */
    public static final int FLAVOR_DYNAMIC = 3;

    private static final Keyvals<Win> KEYVALS = new Keyvals<>();

    private final Attributes<Win> attributes = new Attributes<>(KEYVALS, this);
    private final Map<String, String> hints = new LinkedHashMap<>();

    /** Makes a window of the first {@code size} elements of a buffer. */
    public Win(Buffer base, int size, int dispUnit, Info info, Comm comm) throws MPIException {
        this((Object) base, (long) size, dispUnit, info, comm);
    }

    /** The same, for a primitive array other than {@code boolean[]}, or a segment whose arena is not confined. */
    public Win(Object base, long size, int dispUnit, Info info, Comm comm) throws MPIException {
        open(Window.Flavor.CREATED, info, comm, () -> {
            Memory memory = WinBuffers.exposable(base);
            return new Window.Part(
                    memory,
                    WinBuffers.bytesWithin(base, memory, size),
                    WinBuffers.dispUnit(base, dispUnit),
                    TypeChecks.kindOf(base));
        });
    }

    /**
     * Makes a window of new, zeroed memory, which {@link #getBuffer()} returns. Within a host this is the fastest kind.
     *
     * @param base only its class matters, as the unit of {@code size} and {@code dispUnit}; null means bytes
     * @param flavor {@link #FLAVOR_PRIVATE} or {@link #FLAVOR_SHARED}
     */
    public Win(int size, int dispUnit, Info info, Comm comm, @Nullable Buffer base, int flavor) throws MPIException {
        allocate(size, dispUnit, info, comm, base, flavor);
    }

    /** The same, with {@code size} and {@code dispUnit} in bytes, for any size. */
    public Win(long size, int dispUnit, Info info, Comm comm, int flavor) throws MPIException {
        allocate(size, dispUnit, info, comm, null, flavor);
    }

    /** Makes a dynamic window, which has no memory until some is {@linkplain #attach(Buffer, int) attached}. */
    public Win(Info info, Comm comm) throws MPIException {
        open(Window.Flavor.DYNAMIC, info, comm, () -> new Window.Part(0, 1));
    }

    private void allocate(long size, int dispUnit, Info info, Comm comm, @Nullable Buffer unit, int flavor)
            throws MPIException {
        open(flavor == FLAVOR_SHARED ? Window.Flavor.SHARED : Window.Flavor.ALLOCATED, info, comm, () -> {
            if (flavor != FLAVOR_PRIVATE && flavor != FLAVOR_SHARED) {
                throw new MpiError(
                        ErrorClass.ARG, "flavour " + flavor + " is neither FLAVOR_PRIVATE nor FLAVOR_SHARED");
            }
            return new Window.Part(WinBuffers.bytes(unit, size), WinBuffers.dispUnit(unit, dispUnit));
        });
    }

    private void open(Window.Flavor flavor, Info info, @Nullable Comm comm, Supplier<Window.Part> part)
            throws MPIException {
        Library library = Library.enter();
        InternalComm internal = null;
        try {
            internal = Cohorts.of(library, comm);
            internal.together(() -> {
                hints.putAll(Info.hintsOf(info));
                Objects.requireNonNull(part.get());
            });
            internal.checkSame(flavorCode(flavor), "the window's flavour");
            window = new Window(library.windows(), internal, flavor, part.get(), hints);
        } catch (MpiError e) {
            if (internal != null) {
                internal.close();
            }
            throw comm == null ? Library.raise(e) : comm.raise(e);
        } finally {
            library.exit();
        }
    }

    /** Returns this rank's memory in native byte order. That of an allocated or shared window dies with the window. */
    public ByteBuffer getBuffer() throws MPIException {
        return call(live -> WinBuffers.viewOf(live.memoryOf(live.rank())));
    }

    /**
     * Returns a rank's memory in a shared window. Unless all ranks gave the hint {@code alloc_shared_noncontig}, the
     * parts follow each other without gaps. {@code MPI.PROC_NULL} means the first rank that has any.
     */
    public ByteBuffer getBuffer(int rank) throws MPIException {
        return call(live -> WinBuffers.viewOf(live.memoryOf(rank)));
    }

    /** Like {@link #getBuffer()}, for memory of any size. */
    public MemorySegment getSegment() throws MPIException {
        return call(live -> live.memoryOf(live.rank()));
    }

    /** Like {@link #getBuffer(int)}, for memory of any size. */
    public MemorySegment getSegment(int rank) throws MPIException {
        return call(live -> live.memoryOf(rank));
    }

    /** Returns the bytes in a unit of a rank's displacements. */
    public long getDispUnit(int rank) throws MPIException {
        return call(live -> live.dispUnitOf(rank));
    }

    /** Returns one of the {@code FLAVOR_} constants. */
    public int getFlavor() throws MPIException {
        return call(live -> flavorCode(live.flavor()));
    }

    private static int flavorCode(Window.Flavor flavor) {
        return switch (flavor) {
            case ALLOCATED -> FLAVOR_PRIVATE;
            case SHARED -> FLAVOR_SHARED;
            case CREATED -> FLAVOR_CREATED;
            case DYNAMIC -> FLAVOR_DYNAMIC;
        };
    }

    /** Opens the first {@code size} elements of a buffer to a dynamic window. Tell others its {@link #getAddress}. */
    public void attach(Buffer base, int size) throws MPIException {
        attach((Object) base, (long) size);
    }

    /** The same, for an array or a segment too. */
    public void attach(Object base, long size) throws MPIException {
        run(live -> {
            Memory memory = WinBuffers.exposable(base);
            live.attach(memory, WinBuffers.bytesWithin(base, memory, size), TypeChecks.kindOf(base));
        });
    }

    /** Takes an attached buffer out of the window. */
    public void detach(Buffer base) throws MPIException {
        detach((Object) base);
    }

    /** The same, for an array or a segment too. */
    public void detach(Object base) throws MPIException {
        run(live -> live.detach(WinBuffers.exposable(base)));
    }

    /** Returns the target displacement, in bytes, of an attached buffer or of a slice of one. */
    public long getAddress(Object base) throws MPIException {
        return call(live -> live.addressOf(WinBuffers.exposable(base)));
    }

    /** Returns the window's processes. */
    public Group getGroup() throws MPIException {
        return call(live -> new Group(live.group()));
    }

    /** Returns a copy of the hints that have been set. */
    public Info getInfo() throws MPIException {
        return call(_ -> new Info(hints));
    }

    /** Adds hints, or changes their values. */
    public void setInfo(Info info) throws MPIException {
        run(_ -> hints.putAll(Info.hintsOf(info)));
    }

    /** Returns the name, which is empty until one is set. */
    public String getName() throws MPIException {
        return call(_ -> name);
    }

    /** Sets the name that error messages use. */
    public void setName(String name) throws MPIException {
        run(_ -> this.name = Arguments.objectName(name));
    }

    /** Returns the error handler in force. */
    public Errhandler getErrhandler() throws MPIException {
        return call(_ -> errors.handler());
    }

    /** Sets the error handler. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        run(_ -> errors.setHandler(errhandler));
    }

    /** Runs the error handler with a code, as if a call had failed. If the handler returns, so does this call. */
    public void callErrhandler(int errorCode) throws MPIException {
        call(live -> live);
        errors.call(errorCode);
    }

    /** Makes an attribute key whose values are copied by serialization. */
    public static int createKeyval() throws MPIException {
        return Library.call(_ -> KEYVALS.create());
    }

    /** Makes an attribute key whose values are held by reference, and passed to the deleter when they are removed. */
    public static int createKeyval(@Nullable AttributeDeleter<Win> deleter) throws MPIException {
        return Library.call(_ -> KEYVALS.create(null, deleter));
    }

    /** Frees an attribute key. Attributes that use it stay. */
    public static void freeKeyval(int keyval) throws MPIException {
        Library.run(_ -> KEYVALS.free(keyval));
    }

    /** Stores an attribute. */
    public void setAttr(int keyval, @Nullable Object value) throws MPIException {
        run(_ -> attributes.set(keyval, value));
    }

    /**
     * Returns an attribute, or null if there is none under this key. {@code MPI.WIN_SIZE} and {@code MPI.WIN_DISP_UNIT}
     * give bytes as an {@code Integer}, or a {@code Long} if too large; {@code MPI.WIN_BASE} gives {@link #getSegment()}.
     */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return this.<@Nullable Object>call(live -> {
            MemorySegment memory =
                    live.flavor() == Window.Flavor.DYNAMIC ? MemorySegment.NULL : live.memoryOf(live.rank());
            return switch (keyval) {
                case MPI.WIN_BASE -> memory;
                case MPI.WIN_SIZE -> boxed(memory.byteSize());
                case MPI.WIN_DISP_UNIT -> boxed(live.dispUnitOf(live.rank()));
                default -> attributes.get(keyval);
            };
        });
    }

    private static Object boxed(long value) {
        if (value == (int) value) {
            return (int) value;
        }
        return value;
    }

    /** Deletes an attribute. */
    public void deleteAttr(int keyval) throws MPIException {
        run(_ -> attributes.delete(keyval));
    }

    /** Tells whether the window has been freed. */
    public boolean isNull() {
        return window == null;
    }

    /** Collective. Frees the window, and the memory that it allocated: using that later throws an exception. */
    @Override
    public void free() throws MPIException {
        if (isNull() || !Library.isRunning()) {
            freeNow();
        } else {
            Library.closing(this::freeNow);
        }
    }

    private void freeNow() throws MPIException {
        run(live -> {
            live.checkIdle();
            attributes.clear();
            window = null;
            live.free();
        });
    }

    @Override
    public void close() throws MPIException {
        if (!isNull()) {
            Library.closing(this::freeNow);
        }
    }
}
