package mpi;

import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.attribute.AttributeTable;
import io.verbena.runtime.attribute.Keyvals;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.osc.RmaCalls;
import io.verbena.runtime.osc.Window;
import io.verbena.runtime.osc.WindowHints;
import io.verbena.spi.progress.Operation;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Memory that the ranks of a communicator open to each other's puts, gets and accumulates.
 *
 * <p>A window's {@code size} and {@code dispUnit} count elements of the buffer's class, or bytes of a
 * {@code MemorySegment}. Making and freeing a window are collective. Errors in making one go to the communicator's
 * handler; the window's own starts as {@code MPI.ERRORS_ARE_FATAL}.
 */
public final class Win implements Freeable {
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

    private static final boolean PUT = true;
    private static final boolean GET = false;
    private static final Keyvals<Win> KEYVALS = new Keyvals<>(Calls.KEYVALS_MADE);

    private final AttributeTable<Win> attributes = new AttributeTable<>(KEYVALS, this);
    private final Map<String, String> hints = new LinkedHashMap<>();
    private final ErrorRoute errors = new ErrorRoute(this, Errhandler.FATAL);

    /** Null once freed. */
    private @Nullable Window window;

    private String name = "";

    /** Makes a window of the first {@code size} elements of a buffer. */
    public Win(Buffer base, int size, int dispUnit, Info info, Comm comm) throws MPIException {
        this((Object) base, (long) size, dispUnit, info, comm);
    }

    /** The same, for a primitive array other than {@code boolean[]}, or a segment whose arena is not confined. */
    public Win(Object base, long size, int dispUnit, Info info, Comm comm) throws MPIException {
        open(Window.Flavor.CREATED, base, size, dispUnit, comm, () -> Info.hintsOf(info));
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
        open(Window.Flavor.DYNAMIC, null, 0, 1, comm, () -> Info.hintsOf(info));
    }

    private void allocate(long size, int dispUnit, Info info, Comm comm, @Nullable Buffer unit, int flavor)
            throws MPIException {
        open(
                flavor == FLAVOR_SHARED ? Window.Flavor.SHARED : Window.Flavor.ALLOCATED,
                unit,
                size,
                dispUnit,
                comm,
                () -> {
                    if (flavor != FLAVOR_PRIVATE && flavor != FLAVOR_SHARED) {
                        throw new MpiError(
                                ErrorClass.ARG, "flavour " + flavor + " is neither FLAVOR_PRIVATE nor FLAVOR_SHARED");
                    }
                    return Info.hintsOf(info);
                });
    }

    private void open(
            Window.Flavor flavor,
            @Nullable Object base,
            long size,
            int dispUnit,
            @Nullable Comm comm,
            Supplier<Map<String, String>> given)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            window = Comm.handleOf(comm).createWindow(flavor, base, size, dispUnit, given);
            hints.putAll(given.get());
        } catch (MpiError e) {
            throw comm == null ? Calls.raise(e) : comm.raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Returns this rank's memory in native byte order. That of an allocated or shared window dies with the window. */
    public ByteBuffer getBuffer() throws MPIException {
        return call(live -> viewOf(live.memoryOf(live.rank())));
    }

    /**
     * Returns a rank's memory in a shared window. Unless all ranks gave the hint {@code alloc_shared_noncontig}, the
     * parts follow each other without gaps. {@code MPI.PROC_NULL} means the first rank that has any. In a
     * window of another flavour, the buffer is empty if this process cannot reach that memory.
     */
    public ByteBuffer getBuffer(int rank) throws MPIException {
        return call(live -> viewOf(live.memoryOf(rank)));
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
        return call(live -> live.flavor().code());
    }

    /** Opens the first {@code size} elements of a buffer to a dynamic window. Tell others its {@link #getAddress}. */
    public void attach(Buffer base, int size) throws MPIException {
        attach((Object) base, (long) size);
    }

    /** The same, for an array or a segment too. */
    public void attach(Object base, long size) throws MPIException {
        run(live -> live.attach(base, size));
    }

    /** Takes an attached buffer out of the window. */
    public void detach(Buffer base) throws MPIException {
        detach((Object) base);
    }

    /** The same, for an array or a segment too. */
    public void detach(Object base) throws MPIException {
        run(live -> live.detach(base));
    }

    /** Returns the target displacement, in bytes, of an attached buffer or of a slice of one. */
    public long getAddress(Object base) throws MPIException {
        return call(live -> live.addressOf(base));
    }

    /** Returns the window's processes. */
    public Group getGroup() throws MPIException {
        return call(live -> new Group(live.group()));
    }

    /** Returns a copy of the hints that have been set, with the defaults of the standard's others. */
    public Info getInfo() throws MPIException {
        return call(live -> Info.reporting(WindowHints.withDefaults(hints, live.flavor())));
    }

    /** Adds hints, or changes their values. Those that shape a window, such as {@code no_locks}, stay as they were. */
    public void setInfo(Info info) throws MPIException {
        run(_ -> WindowHints.addLater(hints, Info.hintsOf(info)));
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
        return Calls.call(_ -> KEYVALS.create());
    }

    /** Makes an attribute key whose values are held by reference, and passed to the deleter when they are removed. */
    public static int createKeyval(@Nullable AttributeDeleter<Win> deleter) throws MPIException {
        return Calls.call(_ -> KEYVALS.create(null, deleter == null ? null : deleter::delete));
    }

    /** Frees an attribute key. Attributes that use it stay. */
    public static void freeKeyval(int keyval) throws MPIException {
        Calls.run(_ -> KEYVALS.free(keyval));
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
        if (isNull() || !Calls.isRunning()) {
            freeNow();
        } else {
            Calls.closing(this::freeNow);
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
            Calls.closing(this::freeNow);
        }
    }

    private Window live() {
        Window live = window;
        if (live == null) {
            throw new MpiError(ErrorClass.WIN, "the window has been freed");
        }
        return live;
    }

    private MPIException raise(MpiError error) {
        return errors.raise(error);
    }

    private <T extends @Nullable Object> T call(Calls.Body<Window, T> body) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            return body.run(live());
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    private void run(Consumer<Window> body) throws MPIException {
        call(live -> {
            body.accept(live);
            return live;
        });
    }

    /**
     * Collective. Completes the accesses since the last fence, and opens an epoch in which all ranks may access all.
     *
     * @param assertion 0, or any of {@code MPI.MODE_NOPRECEDE}, {@code _NOPUT}, {@code _NOSTORE} and {@code _NOSUCCEED}
     */
    public void fence(int assertion) throws MPIException {
        run(live -> live.epochs().fence(assertion));
    }

    /** Exposes this rank's memory to a group of origins, until {@link #waitFor()} or {@link #test()}. */
    public void post(Group group, int assertion) throws MPIException {
        run(live -> live.epochs().post(Group.membersOf(group), assertion));
    }

    /** Opens an epoch for accesses to a group. The first access to a rank waits for that rank's {@link #post}. */
    public void start(Group group, int assertion) throws MPIException {
        run(live -> live.epochs().start(Group.membersOf(group), assertion));
    }

    /** Completes the accesses since {@link #start}, and ends its epoch. */
    public void complete() throws MPIException {
        run(live -> live.epochs().complete());
    }

    /** Waits until all origins of the last {@link #post} have called {@link #complete()}. */
    public void waitFor() throws MPIException {
        call(live -> live.epochs().endExposure(true));
    }

    /** Like {@link #waitFor()}, but returns false at once if some have not. */
    public boolean test() throws MPIException {
        return call(live -> live.epochs().endExposure(false));
    }

    /**
     * Waits for a lock on one rank's memory, and opens an epoch for accesses to it. That rank need not call MPI.
     *
     * @param lockType {@code MPI.LOCK_EXCLUSIVE} or {@code MPI.LOCK_SHARED}
     * @param assertion 0, or {@code MPI.MODE_NOCHECK} if nobody competes for the lock
     */
    public void lock(int lockType, int rank, int assertion) throws MPIException {
        run(live -> live.epochs().lock(lockType, rank, assertion));
    }

    /** Completes the accesses to a rank, and gives up the lock on it. */
    public void unlock(int rank) throws MPIException {
        run(live -> live.epochs().unlock(rank));
    }

    /** Takes a shared lock on every rank. Not collective. */
    public void lockAll(int assertion) throws MPIException {
        run(live -> live.epochs().lockAll(assertion));
    }

    /** Completes all accesses, and ends the epoch of {@link #lockAll}. */
    public void unlockAll() throws MPIException {
        run(live -> live.epochs().unlockAll());
    }

    /** Completes the accesses to a locked rank, here and there. */
    public void flush(int rank) throws MPIException {
        flush(rank, true);
    }

    /** Completes the accesses to a locked rank here, so that their buffers may be used again. */
    public void flushLocal(int rank) throws MPIException {
        flush(rank, false);
    }

    /** Like {@link #flush(int)}, for all ranks. */
    public void flushAll() throws MPIException {
        run(live -> live.epochs().flushAll(true));
    }

    /** Like {@link #flushLocal}, for all ranks. */
    public void flushLocalAll() throws MPIException {
        run(live -> live.epochs().flushAll(false));
    }

    /** Orders this thread's own loads and stores of window memory with other ranks' accesses. */
    public void sync() throws MPIException {
        run(live -> live.epochs().sync());
    }

    private void flush(int rank, boolean remotely) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            live().epochs().flush(rank, remotely);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Names the window. */
    @Override
    public String toString() {
        return name.isEmpty() ? "an unnamed window" : "window " + name;
    }

    /** Stores the origin's elements in the target's window. */
    public void put(
            @Nullable Buffer origin,
            int originCount,
            Datatype originType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        startCopy(PUT, false, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType);
    }

    /** The same, for any kind of buffer and any count. */
    public void put(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType)
            throws MPIException {
        startCopy(PUT, false, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType);
    }

    /** Like {@code put}, with a request that is done when the buffer may be used again. */
    public Request rPut(
            @Nullable Buffer origin,
            int originCount,
            Datatype originType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return Objects.requireNonNull(
                startCopy(PUT, true, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType));
    }

    /** The same, for any kind of buffer and any count. */
    public Request rPut(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType)
            throws MPIException {
        return Objects.requireNonNull(
                startCopy(PUT, true, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType));
    }

    /** Loads elements of the target's window into the origin's buffer. */
    public void get(
            @Nullable Buffer origin,
            int originCount,
            Datatype originType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        startCopy(GET, false, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType);
    }

    /** The same, for any kind of buffer and any count. */
    public void get(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType)
            throws MPIException {
        startCopy(GET, false, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType);
    }

    /** Like {@code get}, with a request that is done when the buffer may be used again. */
    public Request rGet(
            @Nullable Buffer origin,
            int originCount,
            Datatype originType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return Objects.requireNonNull(
                startCopy(GET, true, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType));
    }

    /** The same, for any kind of buffer and any count. */
    public Request rGet(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType)
            throws MPIException {
        return Objects.requireNonNull(
                startCopy(GET, true, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType));
    }

    /** Combines the origin's elements into the target's window with a predefined operation, each atomically. */
    public void accumulate(
            @Nullable Buffer origin,
            int originCount,
            Datatype originType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        startAccumulate(false, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType, op);
    }

    /** The same, for any kind of buffer and any count. */
    public void accumulate(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        startAccumulate(false, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType, op);
    }

    /** Like {@code accumulate}, with a request that is done when the buffer may be used again. */
    public Request rAccumulate(
            @Nullable Buffer origin,
            int originCount,
            Datatype originType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return Objects.requireNonNull(startAccumulate(
                true, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType, op));
    }

    /** The same, for any kind of buffer and any count. */
    public Request rAccumulate(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return Objects.requireNonNull(startAccumulate(
                true, origin, originCount, originType, targetRank, targetDisp, targetCount, targetType, op));
    }

    /** Accumulates, and fetches the old values. With {@code MPI.NO_OP} it only fetches, and ignores the origin. */
    public void getAccumulate(
            @Nullable Buffer origin,
            int originCount,
            Datatype originType,
            @Nullable Buffer result,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        startGetAccumulate(
                false,
                origin,
                originCount,
                originType,
                result,
                resultCount,
                resultType,
                targetRank,
                targetDisp,
                targetCount,
                targetType,
                op);
    }

    /** The same, for any kind of buffer and any count. */
    public void getAccumulate(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            @Nullable Object result,
            long resultCount,
            Datatype resultType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        startGetAccumulate(
                false,
                origin,
                originCount,
                originType,
                result,
                resultCount,
                resultType,
                targetRank,
                targetDisp,
                targetCount,
                targetType,
                op);
    }

    /** Like {@code getAccumulate}, with a request that is done when the buffers may be used again. */
    public Request rGetAccumulate(
            @Nullable Buffer origin,
            int originCount,
            Datatype originType,
            @Nullable Buffer result,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return Objects.requireNonNull(startGetAccumulate(
                true,
                origin,
                originCount,
                originType,
                result,
                resultCount,
                resultType,
                targetRank,
                targetDisp,
                targetCount,
                targetType,
                op));
    }

    /** The same, for any kind of buffer and any count. */
    public Request rGetAccumulate(
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            @Nullable Object result,
            long resultCount,
            Datatype resultType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return Objects.requireNonNull(startGetAccumulate(
                true,
                origin,
                originCount,
                originType,
                result,
                resultCount,
                resultType,
                targetRank,
                targetDisp,
                targetCount,
                targetType,
                op));
    }

    /** Like {@code getAccumulate}, for one element. */
    public void fetchAndOp(@Nullable Buffer origin, Buffer result, Datatype type, int targetRank, int targetDisp, Op op)
            throws MPIException {
        startGetAccumulate(false, origin, 1, type, result, 1, type, targetRank, targetDisp, 1, type, op);
    }

    /** The same, for any kind of buffer. */
    public void fetchAndOp(
            @Nullable Object origin, Object result, Datatype type, int targetRank, long targetDisp, Op op)
            throws MPIException {
        startGetAccumulate(false, origin, 1, type, result, 1, type, targetRank, targetDisp, 1, type, op);
    }

    /** Atomically fetches one integer or boolean, and replaces it by {@code origin} if it equals {@code compare}. */
    public void compareAndSwap(
            Buffer origin, Buffer compare, Buffer result, Datatype type, int targetRank, int targetDisp)
            throws MPIException {
        compareAndSwap((Object) origin, compare, result, type, targetRank, (long) targetDisp);
    }

    /** The same, for any kind of buffer. */
    public void compareAndSwap(
            Object origin, Object compare, Object result, Datatype type, int targetRank, long targetDisp)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            TypeMap map = Datatype.mapOf(type);
            live().accesses()
                    .to(targetRank, targetDisp, 1, map)
                    .into(result, 1, map)
                    .compareAndSwap(origin, compare);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    @SuppressWarnings("ReferenceEquality") // One type on both sides is the case worth a short cut.
    private @Nullable Request startCopy(
            boolean put,
            boolean request,
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            Window live = live();
            TypeMap there = Datatype.mapOf(targetType);
            if (!request
                    && originType == targetType
                    && originCount == targetCount
                    && live.fastPath().tryCopy(put, origin, originCount, there, targetRank, targetDisp)) {
                return null;
            }
            TypeMap here = Datatype.mapOf(originType);
            RmaCalls.Call call = live.accesses().to(targetRank, targetDisp, targetCount, there);
            return requestOf(
                    put
                            ? call.from(origin, originCount, here).put(request)
                            : call.into(origin, originCount, here).get(request));
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    private @Nullable Request startAccumulate(
            boolean request,
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            return requestOf(live().accesses()
                    .to(targetRank, targetDisp, targetCount, Datatype.mapOf(targetType))
                    .from(origin, originCount, Datatype.mapOf(originType))
                    .accumulate(Op.predefinedOf(op), request));
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    private @Nullable Request startGetAccumulate(
            boolean request,
            @Nullable Object origin,
            long originCount,
            Datatype originType,
            @Nullable Object result,
            long resultCount,
            Datatype resultType,
            int targetRank,
            long targetDisp,
            long targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            PredefinedOp predefined = Op.predefinedOf(op);
            RmaCalls.Call call = live().accesses()
                    .to(targetRank, targetDisp, targetCount, Datatype.mapOf(targetType))
                    .into(result, resultCount, Datatype.mapOf(resultType));
            if (predefined != PredefinedOp.NO_OP) {
                call.from(origin, originCount, Datatype.mapOf(originType));
            }
            return requestOf(call.getAccumulate(predefined, request));
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    private @Nullable Request requestOf(@Nullable Operation operation) {
        return operation == null ? null : new Request(Calls.running().requests.adopt(operation), errors);
    }

    private static ByteBuffer viewOf(MemorySegment segment) {
        try {
            return segment.asByteBuffer().order(ByteOrder.nativeOrder());
        } catch (UnsupportedOperationException | IllegalStateException e) {
            throw new MpiError(
                    ErrorClass.BUFFER,
                    "the memory is 2 GiB or more, or an array of another type than byte; use getSegment",
                    e);
        }
    }
}
