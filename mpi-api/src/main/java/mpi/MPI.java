package mpi;

import io.verbena.api.ProcessRuntime;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.datatype.Predefined;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.p2p.BufferedSends;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The library's start and end, its constants, and helpers for buffers.
 *
 * <pre>{@code
 * MPI.Init(args);
 * int[] sum = {MPI.COMM_WORLD.getRank()};
 * MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
 * MPI.Finalize();
 * }</pre>
 */
public final class MPI implements MpiConstants, MpiErrorClasses {
    /** Every process of the job. */
    public static final Intracomm COMM_WORLD = new Intracomm();

    /** This process alone. */
    public static final Intracomm COMM_SELF = new Intracomm();

    /** The group without members. */
    public static final Group GROUP_EMPTY = new Group(ProcessGroup.EMPTY, true);

    /** The null request, for the unused places of an array. */
    public static final Request REQUEST_NULL = new Request(null, null);

    /** How this process was started: its command, host, working directory and so on. */
    public static final Info INFO_ENV = new Info(new LinkedHashMap<>(), true);

    /** No hints. */
    public static final Info INFO_NULL = new Info(null, true);

    /** Ends the job with a message and the caller's stack. Communicators and windows start with it. */
    public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;

    /** Makes the call throw {@link MPIException}. Files start with it. */
    public static final Errhandler ERRORS_RETURN = Errhandler.RETURN;

    /** The null datatype. */
    public static final Datatype DATATYPE_NULL = Datatype.NULL;

    /** The datatype of Java's {@code byte}. */
    public static final Datatype BYTE = Datatype.of(Predefined.BYTE);

    /** The datatype of Java's {@code char}. */
    public static final Datatype CHAR = Datatype.of(Predefined.CHAR);

    /** The datatype of Java's {@code short}. */
    public static final Datatype SHORT = Datatype.of(Predefined.SHORT);

    /** The datatype of Java's {@code boolean}. */
    public static final Datatype BOOLEAN = Datatype.of(Predefined.BOOLEAN);

    /** The datatype of Java's {@code int}. */
    public static final Datatype INT = Datatype.of(Predefined.INT);

    /** The datatype of Java's {@code long}. */
    public static final Datatype LONG = Datatype.of(Predefined.LONG);

    /** The datatype of Java's {@code float}. */
    public static final Datatype FLOAT = Datatype.of(Predefined.FLOAT);

    /** The datatype of Java's {@code double}. */
    public static final Datatype DOUBLE = Datatype.of(Predefined.DOUBLE);

    /** The bytes that {@link Comm#pack} writes. */
    public static final Datatype PACKED = Datatype.of(Predefined.PACKED);

    /** A complex number of two {@code float}s. */
    public static final Datatype FLOAT_COMPLEX = Datatype.of(Predefined.FLOAT_COMPLEX);

    /** A complex number of two {@code double}s. */
    public static final Datatype DOUBLE_COMPLEX = Datatype.of(Predefined.DOUBLE_COMPLEX);

    /** A pair of an {@code int} and an index, for {@link #MINLOC} and {@link #MAXLOC}. */
    public static final Datatype INT2 = Datatype.of(Predefined.INT2);

    /** A pair of a {@code short} and an index, for {@link #MINLOC} and {@link #MAXLOC}. */
    public static final Datatype SHORT_INT = Datatype.of(Predefined.SHORT_INT);

    /** A pair of a {@code long} and an index, for {@link #MINLOC} and {@link #MAXLOC}. */
    public static final Datatype LONG_INT = Datatype.of(Predefined.LONG_INT);

    /** A pair of a {@code float} and an index, for {@link #MINLOC} and {@link #MAXLOC}. */
    public static final Datatype FLOAT_INT = Datatype.of(Predefined.FLOAT_INT);

    /** A pair of a {@code double} and an index, for {@link #MINLOC} and {@link #MAXLOC}. */
    public static final Datatype DOUBLE_INT = Datatype.of(Predefined.DOUBLE_INT);

    /** Reads and writes the elements of {@link #INT2}. */
    public static final Int2 int2 = new Int2();

    /** Reads and writes the elements of {@link #SHORT_INT}. */
    public static final ShortInt shortInt = new ShortInt();

    /** Reads and writes the elements of {@link #LONG_INT}. */
    public static final LongInt longInt = new LongInt();

    /** Reads and writes the elements of {@link #FLOAT_INT}. */
    public static final FloatInt floatInt = new FloatInt();

    /** Reads and writes the elements of {@link #DOUBLE_INT}. */
    public static final DoubleInt doubleInt = new DoubleInt();

    /** Reduction: the largest. */
    public static final Op MAX = new Op(PredefinedOp.MAX);

    /** Reduction: the smallest. */
    public static final Op MIN = new Op(PredefinedOp.MIN);

    /** Reduction: the sum. */
    public static final Op SUM = new Op(PredefinedOp.SUM);

    /** Reduction: the product. */
    public static final Op PROD = new Op(PredefinedOp.PROD);

    /** Reduction: logical and. */
    public static final Op LAND = new Op(PredefinedOp.LAND);

    /** Reduction: bitwise and. */
    public static final Op BAND = new Op(PredefinedOp.BAND);

    /** Reduction: logical or. */
    public static final Op LOR = new Op(PredefinedOp.LOR);

    /** Reduction: bitwise or. */
    public static final Op BOR = new Op(PredefinedOp.BOR);

    /** Reduction: logical exclusive or. */
    public static final Op LXOR = new Op(PredefinedOp.LXOR);

    /** Reduction: bitwise exclusive or. */
    public static final Op BXOR = new Op(PredefinedOp.BXOR);

    /** Reduction: the smallest value, with the lowest index that has it. */
    public static final Op MINLOC = new Op(PredefinedOp.MINLOC);

    /** Reduction: the largest value, with the lowest index that has it. */
    public static final Op MAXLOC = new Op(PredefinedOp.MAXLOC);

    /** Reduction: for windows, the origin's value. */
    public static final Op REPLACE = new Op(PredefinedOp.REPLACE);

    /** Reduction: for windows, the target's value. */
    public static final Op NO_OP = new Op(PredefinedOp.NO_OP);

    private static final long CLOCK_ORIGIN = System.nanoTime();
    private static final double NANOSECOND = 1e-9;

    /** Does nothing, since every member is static. */
    public MPI() {}

    /** Joins the job, together with all its other processes, and returns {@code args}. Call it once, before the rest. */
    public static String[] Init(String[] args) throws MPIException {
        Environment.start(args, THREAD_SINGLE);
        return args;
    }

    /** Like {@link #Init}, and returns the thread level granted, which is always the one required. */
    public static int InitThread(String[] args, int required) throws MPIException {
        Environment.start(args, required);
        return required;
    }

    /** Leaves the job, together with all its other processes. To exit without it makes the job fail. */
    public static void Finalize() throws MPIException {
        Environment.finish();
    }

    /** Tells whether Init has been called, also after Finalize. */
    public static boolean isInitialized() throws MPIException {
        return ProcessRuntime.wasStarted();
    }

    /** Tells whether Finalize has been called. */
    public static boolean isFinalized() throws MPIException {
        return ProcessRuntime.wasStarted() && !Calls.isRunning();
    }

    /** Returns the thread level that Init granted. */
    public static int queryThread() throws MPIException {
        Calls.get();
        return Environment.threadLevel();
    }

    /** Tells whether this is the thread that called Init. */
    public static boolean isThreadMain() throws MPIException {
        Calls.get();
        return Environment.isMainThread();
    }

    /** Returns seconds since a fixed moment in this process's past. */
    public static double wtime() throws MPIException {
        return (System.nanoTime() - CLOCK_ORIGIN) * NANOSECOND;
    }

    /** Returns the resolution of {@link #wtime()}, in seconds. */
    public static double wtick() throws MPIException {
        return NANOSECOND;
    }

    /** Returns the version of the standard. */
    public static Version getVersion() {
        return new Version(VERSION, SUBVERSION);
    }

    /** Returns this library's name and release. */
    public static String getLibVersion() {
        return "Verbena v" + io.verbena.mca.VerbenaVersion.NUMBER;
    }

    /** Returns the name of this process's host. */
    public static String getProcessorName() throws MPIException {
        return Calls.get().job().hostName();
    }

    /** A signal to a profiling layer. The library itself ignores it, as the standard says. */
    public static void pControl(int level, @Nullable Object obj) {}

    /** For {@link #attachBuffer} and {@link Comm#attachBuffer}: a buffer that is as large as the messages need. */
    public static final byte[] BUFFER_AUTOMATIC = BufferedSends.AUTOMATIC;

    /** Allows buffered sends as many bytes in flight as the array has, counting {@link #BSEND_OVERHEAD} for each. */
    public static void attachBuffer(byte[] buffer) throws MPIException {
        Calls.run(runtime -> runtime.bufferedSends().attach(buffer));
    }

    /** Waits until the messages that are now in the process's buffer have left. The buffer stays attached. */
    public static void flushBuffer() throws MPIException {
        iFlushBuffer().finishUninterruptibly();
    }

    /** Starts {@link #flushBuffer()}. Messages that are buffered later do not hold the request up. */
    public static Request iFlushBuffer() throws MPIException {
        return Calls.call(runtime ->
                new Request(runtime.requests.adopt(runtime.bufferedSends().startFlush()), null));
    }

    /** Waits until every message in the process's buffer has left, and returns the array that was attached, or null. */
    public static byte @Nullable [] detachBuffer() throws MPIException {
        return (byte[]) Calls.<@Nullable Object>call(MpiRuntime::detachBuffer);
    }

    /** Makes a new error class for the program's own use, in this process. */
    public static int addErrorClass() throws MPIException {
        return Calls.call(runtime -> runtime.errorCodes().addClass());
    }

    /** Makes a new error code in a class, in this process. */
    public static int addErrorCode(int errorClass) throws MPIException {
        return Calls.call(runtime -> runtime.errorCodes().addCode(errorClass));
    }

    /** Sets the text of a class or code that the program has added. */
    public static void addErrorString(int errorCode, String text) throws MPIException {
        Calls.run(runtime -> runtime.errorCodes().setText(errorCode, Arguments.given(text, "the text")));
    }

    /** Returns the class of an error code. */
    public static int getErrorClass(int errorCode) throws MPIException {
        return Calls.call(runtime -> runtime.errorCodes().classOf(errorCode));
    }

    /** Returns the text of an error code. */
    public static String getErrorString(int errorCode) throws MPIException {
        return Calls.call(runtime -> runtime.errorCodes().textOf(errorCode));
    }

    /** Returns a direct buffer of so many {@code byte}s, in native byte order. It must take less than 2 GiB. */
    public static ByteBuffer newByteBuffer(int capacity) {
        return DirectBuffers.allocate(capacity, Byte.BYTES);
    }

    /** Returns a direct buffer of so many {@code char}s, in native byte order. It must take less than 2 GiB. */
    public static CharBuffer newCharBuffer(int capacity) {
        return DirectBuffers.allocate(capacity, Character.BYTES).asCharBuffer();
    }

    /** Returns a direct buffer of so many {@code short}s, in native byte order. It must take less than 2 GiB. */
    public static ShortBuffer newShortBuffer(int capacity) {
        return DirectBuffers.allocate(capacity, Short.BYTES).asShortBuffer();
    }

    /** Returns a direct buffer of so many {@code int}s, in native byte order. It must take less than 2 GiB. */
    public static IntBuffer newIntBuffer(int capacity) {
        return DirectBuffers.allocate(capacity, Integer.BYTES).asIntBuffer();
    }

    /** Returns a direct buffer of so many {@code long}s, in native byte order. It must take less than 2 GiB. */
    public static LongBuffer newLongBuffer(int capacity) {
        return DirectBuffers.allocate(capacity, Long.BYTES).asLongBuffer();
    }

    /** Returns a direct buffer of so many {@code float}s, in native byte order. It must take less than 2 GiB. */
    public static FloatBuffer newFloatBuffer(int capacity) {
        return DirectBuffers.allocate(capacity, Float.BYTES).asFloatBuffer();
    }

    /** Returns a direct buffer of so many {@code double}s, in native byte order. It must take less than 2 GiB. */
    public static DoubleBuffer newDoubleBuffer(int capacity) {
        return DirectBuffers.allocate(capacity, Double.BYTES).asDoubleBuffer();
    }

    /** Returns a view from an element to the capacity, in native byte order. Clears the original, and moves its position there. */
    public static ByteBuffer slice(ByteBuffer buf, int offset) {
        return buf.clear().position(offset).slice().order(ByteOrder.nativeOrder());
    }

    /** Returns a view of an array from an element to its end, in native byte order. */
    public static ByteBuffer slice(byte[] buf, int offset) {
        return ByteBuffer.wrap(buf, offset, buf.length - offset).slice().order(ByteOrder.nativeOrder());
    }

    /** Returns a view from an element to the capacity. Clears the original, and moves its position there. */
    public static CharBuffer slice(CharBuffer buf, int offset) {
        return buf.clear().position(offset).slice();
    }

    /** Returns a view of an array from an element to its end. */
    public static CharBuffer slice(char[] buf, int offset) {
        return CharBuffer.wrap(buf, offset, buf.length - offset).slice();
    }

    /** Returns a view from an element to the capacity. Clears the original, and moves its position there. */
    public static ShortBuffer slice(ShortBuffer buf, int offset) {
        return buf.clear().position(offset).slice();
    }

    /** Returns a view of an array from an element to its end. */
    public static ShortBuffer slice(short[] buf, int offset) {
        return ShortBuffer.wrap(buf, offset, buf.length - offset).slice();
    }

    /** Returns a view from an element to the capacity. Clears the original, and moves its position there. */
    public static IntBuffer slice(IntBuffer buf, int offset) {
        return buf.clear().position(offset).slice();
    }

    /** Returns a view of an array from an element to its end. */
    public static IntBuffer slice(int[] buf, int offset) {
        return IntBuffer.wrap(buf, offset, buf.length - offset).slice();
    }

    /** Returns a view from an element to the capacity. Clears the original, and moves its position there. */
    public static LongBuffer slice(LongBuffer buf, int offset) {
        return buf.clear().position(offset).slice();
    }

    /** Returns a view of an array from an element to its end. */
    public static LongBuffer slice(long[] buf, int offset) {
        return LongBuffer.wrap(buf, offset, buf.length - offset).slice();
    }

    /** Returns a view from an element to the capacity. Clears the original, and moves its position there. */
    public static FloatBuffer slice(FloatBuffer buf, int offset) {
        return buf.clear().position(offset).slice();
    }

    /** Returns a view of an array from an element to its end. */
    public static FloatBuffer slice(float[] buf, int offset) {
        return FloatBuffer.wrap(buf, offset, buf.length - offset).slice();
    }

    /** Returns a view from an element to the capacity. Clears the original, and moves its position there. */
    public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
        return buf.clear().position(offset).slice();
    }

    /** Returns a view of an array from an element to its end. */
    public static DoubleBuffer slice(double[] buf, int offset) {
        return DoubleBuffer.wrap(buf, offset, buf.length - offset).slice();
    }
}
