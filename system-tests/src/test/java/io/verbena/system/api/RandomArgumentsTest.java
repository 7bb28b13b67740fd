package io.verbena.system.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.junit.MpiTest;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mpi.CartComm;
import mpi.Comm;
import mpi.Count;
import mpi.Datatype;
import mpi.File;
import mpi.GraphComm;
import mpi.Group;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls the API with seeded mixtures of good and bad arguments. A call may work or throw MPIException, and no more. */
@MpiTest(
        ranks = 1,
        jvmOptions = {"-Xmx128m", "-XX:MaxJavaStackTraceDepth=8", "-XX:TieredStopAtLevel=1"})
class RandomArgumentsTest {
    private static final int TRIES = 200;

    /** Those that end the job, reach other jobs, or change what later calls would throw. */
    private static final Pattern LEFT_OUT = Pattern.compile("abort|free|close|clone|disconnect|setErrhandler|spawn.*"
            + "|accept|connect|.*Port|(un)?publishName|lookupName|Init.*|Finalize|new.*Buffer|slice|attachBuffer");

    /** Those of a file that would fill the disk, wait for it, or touch other files. */
    private static final Pattern LEFT_OUT_OF_FILES = Pattern.compile("preallocate|sync|delete");

    /** Those that would wait for ever if the other rank were a real one. */
    private static final Pattern WAITING = Pattern.compile("[sbr]?[sS]end|recv|sendRecv.*|m?[pP]robe|createIntercomm");

    private static final List<Integer> INTS =
            List.of(0, 0, 0, 0, 1, 1, 1, 2, -1, -2, 100, MPI.UNDEFINED, Integer.MAX_VALUE, Integer.MIN_VALUE);
    private static final List<Integer> NO_RANKS = List.of(1, 1, 2, -2, -2, -2, -3, Integer.MAX_VALUE);
    private static final List<Long> LONGS =
            List.of(0L, 1L, 1L, 2L, -1L, 1L << 32, 1L << 61, Long.MAX_VALUE, Long.MIN_VALUE);

    private final SplittableRandom random = new SplittableRandom(7);
    private final Map<String, String> surprises = new TreeMap<>();
    private final Map<Class<?>, List<?>> pools = new HashMap<>();
    private int worked;
    private int refused;

    private interface Receiver {
        Object make(Intracomm self) throws MPIException;
    }

    @Test
    void nothingButMpiExceptionEscapes(@TempDir Path folder) throws Exception {
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        sweep(Intracomm.class, self -> self);
        sweep(CartComm.class, self -> self.createCart(new int[] {1, 1}, new boolean[2], false));
        sweep(GraphComm.class, self -> self.createGraph(new int[1], new int[0], false));
        sweep(Group.class, Intracomm::getGroup);
        sweep(Info.class, _ -> new Info());
        sweep(Message.class, _ -> new Message());
        sweep(Status.class, self -> self.sendRecvReplace(new int[3], 3, MPI.INT, 0, 0, 0, 0));
        sweep(Prequest.class, self -> self.recvInit(new int[1], 1, MPI.INT, MPI.PROC_NULL, 0));
        sweep(Prequest.class, self -> self.precvInit(new int[3], 3, 1, MPI.INT, MPI.PROC_NULL, 0, MPI.INFO_NULL));
        sweep(Datatype.class, _ -> Datatype.createVector(2, 1, 2, MPI.INT));
        sweep(MPI.class, _ -> new MPI());
        sweep(Win.class, self -> locked(new Win(new byte[64], 64, 1, MPI.INFO_NULL, self)));
        sweep(Win.class, self -> {
            Win byMessages = new Win(MPI.INFO_NULL, self);
            byMessages.attach(new byte[64], 64);
            return locked(byMessages);
        });
        int mode = MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE;
        sweep(File.class, self -> new File(self, folder.resolve("swept").toString(), mode));
        assertThat(surprises.values()).isEmpty();
        assertThat(Math.min(worked, refused)).isGreaterThan(10_000);
    }

    private static Win locked(Win window) throws MPIException {
        window.setErrhandler(MPI.ERRORS_RETURN);
        window.lockAll(0);
        return window;
    }

    private void sweep(Class<?> type, Receiver receiver) throws MPIException, IllegalAccessException {
        for (Method method : methodsOf(type)) {
            try (Intracomm self = MPI.COMM_WORLD.dup()) {
                Object target = receiver.make(self);
                pools.clear();
                for (int i = 0; i < TRIES; i++) {
                    call(method, target, self);
                }
                if (target instanceof File file) {
                    file.close();
                }
            }
        }
    }

    /** A topology's own methods and neighbourhood calls are enough; the others are those of any communicator. */
    private static List<Method> methodsOf(Class<?> type) {
        return Stream.of(type.getMethods())
                .filter(method -> method.getDeclaringClass().getPackageName().equals("mpi"))
                .filter(method -> !LEFT_OUT.matcher(method.getName()).matches())
                .filter(method -> type != File.class
                        || !LEFT_OUT_OF_FILES.matcher(method.getName()).matches())
                .filter(method -> type.getSuperclass() != Intracomm.class
                        || method.getDeclaringClass() == type
                        || method.getName().contains("eighbor"))
                .sorted(Comparator.comparing(Method::toString))
                .toList();
    }

    private void call(Method method, Object target, Intracomm self) throws MPIException, IllegalAccessException {
        Class<?>[] types = method.getParameterTypes();
        Object[] arguments = new Object[types.length];
        boolean waits = WAITING.matcher(method.getName()).matches();
        for (int i = 0; i < types.length; i++) {
            arguments[i] = types[i] == int.class && waits ? oneOf(NO_RANKS) : valueOf(types[i], self);
        }
        try {
            Object result = method.invoke(Modifier.isStatic(method.getModifiers()) ? null : target, arguments);
            release(result, target);
            worked++;
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof MPIException) {
                refused++;
            } else {
                surprises.putIfAbsent(
                        method.getName(),
                        method.getName() + Arrays.deepToString(arguments) + " threw " + e.getCause() + " at "
                                + Stream.of(e.getCause().getStackTrace())
                                        .limit(3)
                                        .toList());
            }
        }
    }

    private static void release(Object result, Object target) throws MPIException {
        if (result instanceof Comm made) {
            if (made.getRequest() != null) {
                made.getRequest().waitFor();
            }
            made.close();
        } else if (result instanceof Request request) {
            try {
                request.cancel();
                request.test();
            } catch (MPIException e) {
                assertThat(e.getErrorClass()).as(e.getMessage()).isIn(lateErrorsOf(target));
            }
        }
    }

    /** What only the end of a request can report. */
    private static List<Integer> lateErrorsOf(Object target) {
        return switch (target) {
            case Win _ -> List.of(MPI.ERR_RMA_RANGE);
            case File _ -> List.of(MPI.ERR_NO_SPACE, MPI.ERR_IO);
            default -> List.of(MPI.ERR_REQUEST, MPI.ERR_TRUNCATE);
        };
    }

    private Object valueOf(Class<?> type, Intracomm self) throws MPIException {
        if (type.isPrimitive()) {
            return type == boolean.class ? random.nextBoolean() : type == int.class ? oneOf(INTS) : oneOf(LONGS);
        }
        if (random.nextInt(12) == 0) {
            return null;
        }
        if (type == byte[].class) {
            return new byte[oneOf(List.of(0, 3, 64))];
        }
        if (type.isArray()) {
            int length = oneOf(List.of(0, 1, 1, 1, 2, 3, 4));
            Object array = java.lang.reflect.Array.newInstance(type.getComponentType(), length);
            for (int i = 0; i < length; i++) {
                java.lang.reflect.Array.set(array, i, valueOf(type.getComponentType(), self));
            }
            return array;
        }
        if (!pools.containsKey(type)) {
            pools.put(type, candidates(type, self));
        }
        return oneOf(pools.get(type));
    }

    private static List<?> candidates(Class<?> type, Intracomm self) throws MPIException {
        return switch (type.getSimpleName()) {
            case "Object" ->
                List.of(
                        new int[8],
                        new double[1],
                        new boolean[8],
                        new byte[0],
                        ByteBuffer.allocate(33),
                        MemorySegment.ofArray(new long[8]),
                        MemorySegment.NULL,
                        new Object());
            case "Buffer" ->
                List.<Buffer>of(
                        IntBuffer.allocate(8),
                        ByteBuffer.allocate(33),
                        IntBuffer.allocate(8).asReadOnlyBuffer());
            case "Datatype" ->
                List.of(
                        MPI.INT,
                        MPI.INT,
                        MPI.BOOLEAN,
                        MPI.SHORT_INT,
                        MPI.DATATYPE_NULL,
                        committed(Datatype.createVector(2, 1, -2, MPI.INT)),
                        committed(Datatype.createContiguous(0, MPI.INT)));
            case "Op" -> List.of(MPI.SUM, MPI.LAND, MPI.MAXLOC, MPI.NO_OP, Op.ofInts(Math::max, false));
            case "Comm" -> List.of(self, self, self.split(MPI.UNDEFINED, 0));
            case "Group" -> List.of(self.getGroup(), MPI.GROUP_EMPTY);
            case "Info" -> List.of(MPI.INFO_NULL, new Info());
            case "String" -> List.of("", "key", "external32", "x".repeat(2000));
            case "Integer" -> INTS;
            case "Count" -> LONGS.stream().map(Count::new).toList();
            case "Request" -> List.of(MPI.REQUEST_NULL, self.iSend(null, 0, MPI.INT, MPI.PROC_NULL, 0));
            case "Prequest" -> List.of(self.sendInit(null, 0, MPI.INT, MPI.PROC_NULL, 0));
            default -> Arrays.asList((Object) null);
        };
    }

    private static Datatype committed(Datatype type) throws MPIException {
        type.commit();
        return type;
    }

    private <T> T oneOf(List<T> values) {
        return values.get(random.nextInt(values.size()));
    }
}
