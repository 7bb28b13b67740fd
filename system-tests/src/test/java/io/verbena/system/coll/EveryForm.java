package io.verbena.system.coll;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.MPI;
import mpi.Prequest;
import mpi.Request;

/** Runs one collective in all the forms that a program can call it in. */
final class EveryForm {
    /** Enough for a persistent call to be planned, to be repeated, and to move to shared memory. */
    private static final int STARTS = 11;

    private EveryForm() {}

    /**
     * Calls a method by name in its blocking and its non-blocking form, on each kind of buffer, and then in its persistent form.
     * Arrays of counts are passed as {@code int}s and as {@code long}s.
     */
    static void check(Comm on, String name, int[] expected, Object... arguments) throws Exception {
        String started = "i" + Character.toUpperCase(name.charAt(0)) + name.substring(1);
        for (String method : List.of(name, started)) {
            for (Holder holder : Holder.values()) {
                check(on, method, holder, 1, expected, arguments);
            }
        }
        int starts = name.matches("bcast|reduce|allReduce|allGather") ? STARTS : 3;
        // One is used in place, and the other is copied.
        check(on, name + "Init", Holder.ARRAY, starts, expected, arguments);
        check(on, name + "Init", Holder.CONFINED_SEGMENT, starts, expected, arguments);
        if (name.matches(".*[vw]|reduceScatter")) {
            Object[] wide = Arrays.stream(arguments).map(EveryForm::widened).toArray();
            for (String method : List.of(name, started, name + "Init")) {
                check(on, method, Holder.ARRAY, 1, expected, wide);
            }
        }
    }

    private static Object widened(Object argument) {
        return argument instanceof int[] ints
                ? Arrays.stream(ints).asLongStream().toArray()
                : argument;
    }

    private static void check(Comm on, String method, Holder holder, int starts, int[] expected, Object[] arguments)
            throws Exception {
        try (Arena arena = Arena.ofConfined()) {
            Object[] actual = Arrays.copyOf(arguments, arguments.length + (method.endsWith("Init") ? 1 : 0));
            Arrays.fill(actual, arguments.length, actual.length, MPI.INFO_NULL);
            Object last = arguments;
            for (int i = 0; i < actual.length; i++) {
                if (actual[i] instanceof Data data) {
                    actual[i] = holder.of(arena, data.values);
                    last = actual[i];
                }
            }
            Object result = find(on, method, actual).invoke(on, actual);
            if (result instanceof Prequest request) {
                for (int left = starts - 1; left >= 0; left--) {
                    // Every other run has other data, so that nothing stale can pass for a result.
                    boolean real = left % 2 == 0;
                    refill(arguments, actual, real);
                    request.start();
                    request.waitFor();
                    if (real) {
                        assertThat(Holder.read(last))
                                .as("start %d of %s on %s", starts - left, method, holder)
                                .isEqualTo(expected);
                    }
                }
                request.free();
            } else if (result instanceof Request request) {
                request.waitFor();
            }
            assertThat(Holder.read(last)).as("%s on %s", method, holder).isEqualTo(expected);
        }
    }

    private static void refill(Object[] arguments, Object[] actual, boolean real) {
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i] instanceof Data data) {
                Holder.write(
                        actual[i],
                        Arrays.stream(data.values).map(x -> real ? x : 777).toArray());
            }
        }
    }

    private static Method find(Comm on, String name, Object[] arguments) {
        return Arrays.stream(on.getClass().getMethods())
                .filter(method -> method.getName().equals(name) && method.getParameterCount() == arguments.length)
                .filter(method -> IntStream.range(0, arguments.length).allMatch(i -> {
                    Class<?> type = method.getParameterTypes()[i];
                    return type.isPrimitive() ? arguments[i] instanceof Integer : type.isInstance(arguments[i]);
                }))
                .findFirst()
                .orElseThrow();
    }

    /** A buffer argument. */
    static final class Data {
        final int[] values;

        Data(int... values) {
            this.values = values;
        }
    }

    static Data room(int length) {
        return new Data(IntStream.range(0, length).map(_ -> -1).toArray());
    }
}
