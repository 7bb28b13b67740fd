package mpi;

import io.verbena.platform.wireup.MpjArguments;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.comm.ProcessGroup;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.p2p.BufferedSends;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The start and the end of a job, and the predefined handles and constants. */
@SuppressWarnings("NonFinalStaticField") // They are not final in MPJ Express, so its programs read them at run time.
public class MPI {
    /** All ranks of the job. */
    public static Intracomm COMM_WORLD = new Intracomm();

    /** This rank alone. */
    public static Comm COMM_SELF = new Intracomm();

    /** No communicator. */
    public static Comm COMM_NULL = new Comm();

    /** The group with no members. */
    public static Group GROUP_EMPTY = new Group(ProcessGroup.EMPTY);

    /** No group. */
    public static Group GROUP_NULL = new Group(null);

    /** A request that is never active. */
    public static Request REQUEST_NULL = new Request(null, null, 0);

    /** The status of such a request. */
    public static Status EMPTY_STATUS = new Status();

    /** An element of an array of {@code byte}. */
    public static Datatype BYTE = Datatype.of(BaseType.BYTE);

    /** An element of an array of {@code char}. */
    public static Datatype CHAR = Datatype.of(BaseType.CHAR);

    /** An element of an array of {@code short}. */
    public static Datatype SHORT = Datatype.of(BaseType.SHORT);

    /** An element of an array of {@code boolean}. */
    public static Datatype BOOLEAN = Datatype.of(BaseType.BOOLEAN);

    /** An element of an array of {@code int}. */
    public static Datatype INT = Datatype.of(BaseType.INT);

    /** An element of an array of {@code long}. */
    public static Datatype LONG = Datatype.of(BaseType.LONG);

    /** An element of an array of {@code float}. */
    public static Datatype FLOAT = Datatype.of(BaseType.FLOAT);

    /** An element of an array of {@code double}. */
    public static Datatype DOUBLE = Datatype.of(BaseType.DOUBLE);

    /** An element of an array of serializable objects, or of arrays. */
    public static Datatype OBJECT = Datatype.of(BaseType.OBJECT);

    /** The content of an {@code mpjbuf.Buffer}. */
    public static Datatype PACKED = Datatype.of(BaseType.PACKED);

    /** Marks the lower bound of a {@code Struct}. */
    public static Datatype LB = Datatype.of(BaseType.LB);

    /** Marks the upper bound of a {@code Struct}. */
    public static Datatype UB = Datatype.of(BaseType.UB);

    /** No data. */
    public static Datatype NULL = Datatype.of(BaseType.NULL);

    /** A value and an index, both {@code short}. */
    public static Datatype SHORT2 = SHORT.repeated(2, 1, 1);

    /** A value and an index, both {@code int}. */
    public static Datatype INT2 = INT.repeated(2, 1, 1);

    /** A value and an index, both {@code long}. */
    public static Datatype LONG2 = LONG.repeated(2, 1, 1);

    /** A value and an index, both {@code float}. */
    public static Datatype FLOAT2 = FLOAT.repeated(2, 1, 1);

    /** A value and an index, both {@code double}. */
    public static Datatype DOUBLE2 = DOUBLE.repeated(2, 1, 1);

    /** The largest. */
    public static Op MAX = new Op(PredefinedOp.MAX);

    /** The smallest. */
    public static Op MIN = new Op(PredefinedOp.MIN);

    /** The sum. */
    public static Op SUM = new Op(PredefinedOp.SUM);

    /** The product. */
    public static Op PROD = new Op(PredefinedOp.PROD);

    /** Logical and. */
    public static Op LAND = new Op(PredefinedOp.LAND);

    /** Bitwise and. */
    public static Op BAND = new Op(PredefinedOp.BAND);

    /** Logical or. */
    public static Op LOR = new Op(PredefinedOp.LOR);

    /** Bitwise or. */
    public static Op BOR = new Op(PredefinedOp.BOR);

    /** Logical exclusive or. */
    public static Op LXOR = new Op(PredefinedOp.LXOR);

    /** Bitwise exclusive or. */
    public static Op BXOR = new Op(PredefinedOp.BXOR);

    /** The pair with the largest value, and of those the lowest index. */
    public static Op MAXLOC = new Op(new PairLocation(1), true);

    /** The pair with the smallest value, and of those the lowest index. */
    public static Op MINLOC = new Op(new PairLocation(-1), true);

    /** Lets a receive match any sender. */
    public static int ANY_SOURCE = Calls.ANY;

    /** Lets a receive match any tag. */
    public static int ANY_TAG = Calls.ANY;

    /** A rank with which calls do nothing. */
    public static int PROC_NULL = Calls.PROC_NULL;

    /** Stands where there is no rank, count, index or colour. */
    public static int UNDEFINED = Calls.UNDEFINED;

    /** The level of a program with one thread. */
    public static int THREAD_SINGLE = 1;

    /** The level of a program with threads of which one calls MPI. */
    public static int THREAD_FUNNELED = 2;

    /** The level of a program with threads that call MPI in turn. */
    public static int THREAD_SERIALIZED = 3;

    /** The level of a program with threads that call MPI at once. */
    public static int THREAD_MULTIPLE = 4;

    /** What a buffered message takes beside its data. */
    public static int BSEND_OVERHEAD = BufferedSends.OVERHEAD;

    /** What an {@code mpjbuf.Buffer} for sending needs beside its data. */
    public static int SEND_OVERHEAD = 0;

    /** What one for receiving needs. */
    public static int RECV_OVERHEAD = 0;

    /** The same communicator, or groups with the same members in the same order. */
    public static final int IDENT = 0;

    /** The same members in another order. */
    public static final int SIMILAR = 1;

    /** Other members. */
    public static final int UNEQUAL = 2;

    /** Two communicators with the same members in the same order. */
    public static final int CONGRUENT = 3;

    /** The processors that this JVM may use. */
    public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

    /** The topology of a {@link Graphcomm}. */
    public static int GRAPH = 1;

    /** The topology of a {@link Cartcomm}. */
    public static int CART = 2;

    /** The key of the largest tag. */
    public static int TAG_UB = 1;

    /** The key of the host process, of which there is none. */
    public static int HOST = 2;

    /** The key of a rank that can do I/O. */
    public static int IO = 3;

    /** A failed call ends the job. */
    public static Errhandler ERRORS_ARE_FATAL = new Errhandler();

    /** A failed call throws {@link MPIException}, as it does at first. */
    public static Errhandler ERRORS_RETURN = new Errhandler();

    private static final double NANOSECOND = 1e-9;

    /** MPJ Express charges a buffered message less than we do, so a buffer that suits it gets room for this many charges more. */
    private static final int SPARE_CHARGES = 64;

    private static volatile @Nullable Thread mainThread;

    /** Of no use, since all its members are static. */
    public MPI() {}

    /** Joins the job, and returns the program's own arguments: those after the three that the launcher puts first. */
    public static String[] Init(String @Nullable [] argv) throws MPIException {
        MpiRuntime runtime = Calls.start();
        mainThread = Thread.currentThread();
        Request.waits = new Request.Waits(runtime);
        COMM_WORLD.bind(runtime.world());
        COMM_SELF.bind(runtime.self());
        runtime.world().setName("MPI.COMM_WORLD");
        runtime.self().setName("MPI.COMM_SELF");
        COMM_WORLD.setAttribute(TAG_UB, Tags.reserveBand(runtime.job().maxTag()));
        COMM_WORLD.setAttribute(HOST, PROC_NULL);
        COMM_WORLD.setAttribute(IO, runtime.world().rank());
        // MPJ Express lets a program end without Finalize.
        runtime.finalizeAtExit(new Ending());
        if (argv == null) {
            return new String[0];
        }
        return MpjArguments.areLeading(Arrays.asList(argv))
                ? Arrays.copyOfRange(argv, MpjArguments.COUNT, argv.length)
                : argv;
    }

    /** Like {@link #Init}, unless that has been called. Every level is provided. */
    public static String[] initThread(int required, int provided, String[] argv) {
        return Calls.isRunning() ? argv : Init(argv);
    }

    /** Whether this thread has called {@link #Init}. */
    public static boolean isMainThread() {
        return Thread.currentThread().equals(mainThread);
    }

    /** Returns {@link #THREAD_MULTIPLE}. */
    public static int queryThread() {
        return THREAD_MULTIPLE;
    }

    /** Whether the call comes between {@link #Init} and {@link #Finalize}. */
    public static boolean Initialized() throws MPIException {
        return Calls.isRunning();
    }

    /** Collective. Leaves the job. If a program does not call it, the end of its JVM does. */
    public static void Finalize() throws MPIException {
        new Ending().run();
    }

    /** The name of this host. */
    public static String Get_processor_name() throws MPIException {
        return Calls.get().job().hostName();
    }

    /** Seconds on a clock that the ranks of one host share. */
    public static double Wtime() throws MPIException {
        return System.nanoTime() * NANOSECOND;
    }

    /** The resolution of {@link #Wtime}. */
    public static double Wtick() throws MPIException {
        return NANOSECOND;
    }

    /** Allows buffered sends as many bytes in flight as the buffer has. Objects are not counted. */
    public static void Buffer_attach(ByteBuffer buffer) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            runtime.attachBuffer(
                    Calls.given(buffer, "the buffer"),
                    buffer.capacity() + (long) SPARE_CHARGES * BufferedSends.OVERHEAD);
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Waits for the buffered messages to leave, and takes the buffer back. */
    public static void Buffer_detach() throws MPIException {
        Calls.<@Nullable Object>call(MpiRuntime::detachBuffer);
    }

    /** Chooses what a failed call does. */
    public static void Errorhandler_set(@Nullable Errhandler errhandler) throws MPIException {
        Calls.errorsAreFatal = ERRORS_ARE_FATAL.equals(errhandler);
    }

    /** What a failed call does. */
    public static Errhandler Errorhandler_get() throws MPIException {
        return Calls.errorsAreFatal ? ERRORS_ARE_FATAL : ERRORS_RETURN;
    }
}
