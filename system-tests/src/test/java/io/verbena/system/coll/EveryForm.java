package io.verbena.system.coll;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Request;

/** Runs one collective in all the forms that a program can call it in. */
final class EveryForm {
    private EveryForm() {}

    /** Calls a method by name in its blocking and its non-blocking form, on each kind of buffer. */
    static void check(Comm on, String name, int[] expected, Object... arguments) throws Exception {
        for (String method : List.of(name, "i" + Character.toUpperCase(name.charAt(0)) + name.substring(1))) {
            for (Holder holder : Holder.values()) {
                try (Arena arena = Arena.ofConfined()) {
                    Object[] actual = arguments.clone();
                    Object last = arguments;
                    for (int i = 0; i < actual.length; i++) {
                        if (actual[i] instanceof Data data) {
                            actual[i] = holder.of(arena, data.values);
                            last = actual[i];
                        }
                    }
                    if (find(on, method, actual).invoke(on, actual) instanceof Request request) {
                        request.waitFor();
                    }
                    assertThat(Holder.read(last)).as("%s on %s", method, holder).isEqualTo(expected);
                }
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
