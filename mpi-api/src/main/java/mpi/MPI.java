package mpi;

import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.datatype.Predefined;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.op.PredefinedOp;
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
public final class MPI {
    /** The version of the standard, before the point. */
    public static final int VERSION = 3;

    /** The version of the standard, after the point. */
    public static final int SUBVERSION = 1;

    /** Thread level: the program has one thread. */
    public static final int THREAD_SINGLE = 0;

    /** Thread level: only the thread that called Init calls MPI. */
    public static final int THREAD_FUNNELED = 1;

    /** Thread level: any thread calls MPI, one at a time. */
    public static final int THREAD_SERIALIZED = 2;

    /** Thread level: threads call MPI at the same time. */
    public static final int THREAD_MULTIPLE = 3;

    /** As a source, matches every rank. */
    public static final int ANY_SOURCE = -1;

    /** As the tag of a receive or probe, matches every tag. */
    public static final int ANY_TAG = -1;

    /** A rank with which communication does nothing, and is over at once. */
    public static final int PROC_NULL = -2;

    /** What the root itself passes as the root in a collective on an intercommunicator. */
    public static final int ROOT = -4;

    /** Stands for no rank, colour, index or count. */
    public static final int UNDEFINED = -32766;

    /** Comparison: the same communicator, or groups with the same members in the same order. */
    public static final int IDENT = 0;

    /** Comparison: different communicators with the same members in the same order. */
    public static final int CONGRUENT = 1;

    /** Comparison: the same members in another order. */
    public static final int SIMILAR = 2;

    /** Comparison: different members. */
    public static final int UNEQUAL = 3;

    /** Topology: a grid. */
    public static final int CART = 1;

    /** Topology: a graph that every member knows whole. */
    public static final int GRAPH = 2;

    /** Topology: a graph of which each member knows its own edges. */
    public static final int DIST_GRAPH = 3;

    /** Bytes of the attached buffer that a buffered send takes beside its data. */
    public static final int BSEND_OVERHEAD = 128;

    /** A number that is never an attribute key. */
    public static final int KEYVAL_INVALID = -1;

    /** Attribute: the largest tag. */
    public static final int TAG_UB = 0;

    /** Attribute: the rank of the host process, which is {@link #PROC_NULL}. */
    public static final int HOST = 1;

    /** Attribute: a rank that can do input and output. It is {@link #ANY_SOURCE}, since all can. */
    public static final int IO = 2;

    /** Attribute: whether all processes' {@link #wtime()} agree. They do not. */
    public static final int WTIME_IS_GLOBAL = 3;

    /** Attribute: which part of mpirun's command line started this process. */
    public static final int APPNUM = 4;

    /** Attribute: the largest error code, with those that the program has added. */
    public static final int LASTUSEDCODE = 5;

    /** Attribute: how many processes could usefully run. */
    public static final int UNIVERSE_SIZE = 6;

    /** Window attribute: where its memory starts. */
    public static final int WIN_BASE = 7;

    /** Window attribute: its size. */
    public static final int WIN_SIZE = 8;

    /** Window attribute: the unit of its displacements. */
    public static final int WIN_DISP_UNIT = 9;

    /** Info keys are shorter than this. */
    public static final int MAX_INFO_KEY = 36;

    /** Info values are shorter than this. */
    public static final int MAX_INFO_VAL = 256;

    /** Names of handles are shorter than this. */
    public static final int MAX_OBJECT_NAME = 64;

    /** Port names are shorter than this. */
    public static final int MAX_PORT_NAME = 1024;

    /** Names of data representations are shorter than this. */
    public static final int MAX_DATAREP_STRING = 128;

    /** Array order: the last index changes fastest. */
    public static final int ORDER_C = 0;

    /** Array order: the first index changes fastest. */
    public static final int ORDER_FORTRAN = 1;

    /** Distribution: one block to each process. */
    public static final int DISTRIBUTE_BLOCK = 0;

    /** Distribution: blocks dealt to the processes in turn. */
    public static final int DISTRIBUTE_CYCLIC = 1;

    /** Distribution: the dimension is not divided. */
    public static final int DISTRIBUTE_NONE = 2;

    /** Asks for a distribution's default block size. */
    public static final int DISTRIBUTE_DFLT_DARG = -1;

    /** File mode: create the file if it is missing. */
    public static final int MODE_CREATE = 1;

    /** File mode: only read. */
    public static final int MODE_RDONLY = 2;

    /** File mode: only write. */
    public static final int MODE_WRONLY = 4;

    /** File mode: read and write. */
    public static final int MODE_RDWR = 8;

    /** File mode: delete the file when it is closed. */
    public static final int MODE_DELETE_ON_CLOSE = 16;

    /** File mode: nobody else will open the file meanwhile. */
    public static final int MODE_UNIQUE_OPEN = 32;

    /** File mode: fail if the file to be created exists. */
    public static final int MODE_EXCL = 64;

    /** File mode: start with the pointers at the end. */
    public static final int MODE_APPEND = 128;

    /** File mode: use only the shared pointer, and never seek. */
    public static final int MODE_SEQUENTIAL = 256;

    /** As a view's displacement, the position of the shared pointer. */
    public static final int DISPLACEMENT_CURRENT = -54278278;

    /** Seek from the start of the view. */
    public static final int SEEK_SET = 600;

    /** Seek from the pointer. */
    public static final int SEEK_CUR = 602;

    /** Seek from the end of the file. */
    public static final int SEEK_END = 604;

    /** Window assertion: the matching synchronization has been made, or no lock conflicts. */
    public static final int MODE_NOCHECK = 1;

    /** Window assertion: the fence completes no operation. */
    public static final int MODE_NOPRECEDE = 2;

    /** Window assertion: nobody will write to the local window until the next synchronization. */
    public static final int MODE_NOPUT = 4;

    /** Window assertion: this process has not stored to its window since the last synchronization. */
    public static final int MODE_NOSTORE = 8;

    /** Window assertion: no operation follows the fence. */
    public static final int MODE_NOSUCCEED = 16;

    /** A window lock that keeps out every other. */
    public static final int LOCK_EXCLUSIVE = 1;

    /** A window lock that others of its kind may hold too. */
    public static final int LOCK_SHARED = 2;

    /** Error class: no error. */
    public static final int SUCCESS = 0;

    /** Error class: invalid buffer. */
    public static final int ERR_BUFFER = 1;

    /** Error class: invalid count. */
    public static final int ERR_COUNT = 2;

    /** Error class: invalid datatype. */
    public static final int ERR_TYPE = 3;

    /** Error class: invalid tag. */
    public static final int ERR_TAG = 4;

    /** Error class: invalid communicator. */
    public static final int ERR_COMM = 5;

    /** Error class: invalid rank. */
    public static final int ERR_RANK = 6;

    /** Error class: invalid request. */
    public static final int ERR_REQUEST = 7;

    /** Error class: invalid root. */
    public static final int ERR_ROOT = 8;

    /** Error class: invalid group. */
    public static final int ERR_GROUP = 9;

    /** Error class: invalid reduction operation. */
    public static final int ERR_OP = 10;

    /** Error class: invalid topology. */
    public static final int ERR_TOPOLOGY = 11;

    /** Error class: invalid dimensions. */
    public static final int ERR_DIMS = 12;

    /** Error class: invalid argument. */
    public static final int ERR_ARG = 13;

    /** Error class: unknown error. */
    public static final int ERR_UNKNOWN = 14;

    /** Error class: message truncated. */
    public static final int ERR_TRUNCATE = 15;

    /** Error class: error of no other class. */
    public static final int ERR_OTHER = 16;

    /** Error class: internal error. */
    public static final int ERR_INTERN = 17;

    /** Error class: the error is in a status. */
    public static final int ERR_IN_STATUS = 18;

    /** Error class: request still pending. */
    public static final int ERR_PENDING = 19;

    /** Error class: permission denied. */
    public static final int ERR_ACCESS = 20;

    /** Error class: invalid access mode. */
    public static final int ERR_AMODE = 21;

    /** Error class: invalid assertion. */
    public static final int ERR_ASSERT = 22;

    /** Error class: invalid file name. */
    public static final int ERR_BAD_FILE = 23;

    /** Error class: invalid base address. */
    public static final int ERR_BASE = 24;

    /** Error class: data conversion failed. */
    public static final int ERR_CONVERSION = 25;

    /** Error class: invalid displacement. */
    public static final int ERR_DISP = 26;

    /** Error class: data representation already defined. */
    public static final int ERR_DUP_DATAREP = 27;

    /** Error class: file exists. */
    public static final int ERR_FILE_EXISTS = 28;

    /** Error class: file in use. */
    public static final int ERR_FILE_IN_USE = 29;

    /** Error class: invalid file. */
    public static final int ERR_FILE = 30;

    /** Error class: invalid info key. */
    public static final int ERR_INFO_KEY = 31;

    /** Error class: no such info key. */
    public static final int ERR_INFO_NOKEY = 32;

    /** Error class: invalid info value. */
    public static final int ERR_INFO_VALUE = 33;

    /** Error class: invalid info object. */
    public static final int ERR_INFO = 34;

    /** Error class: input or output failed. */
    public static final int ERR_IO = 35;

    /** Error class: invalid attribute key. */
    public static final int ERR_KEYVAL = 36;

    /** Error class: invalid lock type. */
    public static final int ERR_LOCKTYPE = 37;

    /** Error class: no such service name. */
    public static final int ERR_NAME = 38;

    /** Error class: out of memory. */
    public static final int ERR_NO_MEM = 39;

    /** Error class: arguments differ between ranks. */
    public static final int ERR_NOT_SAME = 40;

    /** Error class: no space left. */
    public static final int ERR_NO_SPACE = 41;

    /** Error class: no such file. */
    public static final int ERR_NO_SUCH_FILE = 42;

    /** Error class: invalid port. */
    public static final int ERR_PORT = 43;

    /** Error class: quota exceeded. */
    public static final int ERR_QUOTA = 44;

    /** Error class: file is read-only. */
    public static final int ERR_READ_ONLY = 45;

    /** Error class: conflicting window accesses. */
    public static final int ERR_RMA_CONFLICT = 46;

    /** Error class: wrong window synchronization. */
    public static final int ERR_RMA_SYNC = 47;

    /** Error class: invalid service name. */
    public static final int ERR_SERVICE = 48;

    /** Error class: invalid size. */
    public static final int ERR_SIZE = 49;

    /** Error class: processes could not be started. */
    public static final int ERR_SPAWN = 50;

    /** Error class: unsupported data representation. */
    public static final int ERR_UNSUPPORTED_DATAREP = 51;

    /** Error class: unsupported operation. */
    public static final int ERR_UNSUPPORTED_OPERATION = 52;

    /** Error class: invalid window. */
    public static final int ERR_WIN = 53;

    /** Error class: access outside the window. */
    public static final int ERR_RMA_RANGE = 68;

    /** Error class: memory cannot be attached. */
    public static final int ERR_RMA_ATTACH = 69;

    /** Error class: wrong kind of window. */
    public static final int ERR_RMA_FLAVOR = 70;

    /** Error class: memory cannot be shared. */
    public static final int ERR_RMA_SHARED = 71;

    /** Error class: no predefined one is above this. */
    public static final int ERR_LASTCODE = 92;

    /** Error class: out of a system resource. No call reports it. */
    public static final int ERR_SYSRESOURCE = -2;

    /** Every process of the job. */
    public static final Intracomm COMM_WORLD = new Intracomm();

    /** This process alone. */
    public static final Intracomm COMM_SELF = new Intracomm();

    /** The group without members. */
    public static final Group GROUP_EMPTY = new Group(ProcessGroup.EMPTY, true);

    /** The null request, for the unused places of an array. */
    public static final Request REQUEST_NULL = new Request(null, null, null);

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
        return Library.wasStarted();
    }

    /** Tells whether Finalize has been called. */
    public static boolean isFinalized() throws MPIException {
        return Library.wasStarted() && !Library.isRunning();
    }

    /** Returns the thread level that Init granted. */
    public static int queryThread() throws MPIException {
        Library.get();
        return Environment.threadLevel();
    }

    /** Tells whether this is the thread that called Init. */
    public static boolean isThreadMain() throws MPIException {
        Library.get();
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
        return "Verbena v" + io.verbena.mca.Version.NUMBER;
    }

    /** Returns the name of this process's host. */
    public static String getProcessorName() throws MPIException {
        return Library.get().session.context().self().card().host();
    }

    /** A signal to a profiling layer. The library itself ignores it, as the standard says. */
    public static void pControl(int level, @Nullable Object obj) {}

    /** Allows buffered sends as many bytes in flight as the array has, counting {@link #BSEND_OVERHEAD} for each. */
    public static void attachBuffer(byte[] buffer) throws MPIException {
        Library.run(library ->
                library.pointToPoint.bufferedSends().attach(Arguments.given(buffer, ErrorClass.BUFFER, "the buffer")));
    }

    /** Waits until every buffered message has left, and returns the array that was attached, or null. */
    public static byte @Nullable [] detachBuffer() throws MPIException {
        return Library.<byte @Nullable []>call(
                library -> library.pointToPoint.bufferedSends().detach());
    }

    /** Makes a new error class for the program's own use, in this process. */
    public static int addErrorClass() throws MPIException {
        return Library.call(_ -> Library.ERROR_CODES.addClass());
    }

    /** Makes a new error code in a class, in this process. */
    public static int addErrorCode(int errorClass) throws MPIException {
        return Library.call(_ -> Library.ERROR_CODES.addCode(errorClass));
    }

    /** Sets the text of a class or code that the program has added. */
    public static void addErrorString(int errorCode, String text) throws MPIException {
        Library.run(_ -> Library.ERROR_CODES.setText(errorCode, Arguments.given(text, "the text")));
    }

    /** Returns the class of an error code. */
    public static int getErrorClass(int errorCode) throws MPIException {
        return Library.call(_ -> Library.ERROR_CODES.classOf(errorCode));
    }

    /** Returns the text of an error code. */
    public static String getErrorString(int errorCode) throws MPIException {
        return Library.call(_ -> Library.ERROR_CODES.textOf(errorCode));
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
