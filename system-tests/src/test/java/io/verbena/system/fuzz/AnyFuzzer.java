package io.verbena.system.fuzz;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Gives an input to the fuzzer that its first byte names, so that one Jazzer, which is slow to start, serves all. */
public final class AnyFuzzer {
    private static final List<MethodHandle> FUZZERS = new ArrayList<>();

    private AnyFuzzer() {}

    public static void fuzzerInitialize() throws ReflectiveOperationException {
        for (Target target : Target.chosen()) {
            FUZZERS.add(MethodHandles.publicLookup()
                    .findStatic(
                            Class.forName(target.className()),
                            "fuzzerTestOneInput",
                            MethodType.methodType(void.class, byte[].class)));
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws Throwable {
        if (input.length > 0) {
            FUZZERS.get(Byte.toUnsignedInt(input[0]) % FUZZERS.size())
                    .invokeExact(Arrays.copyOfRange(input, 1, input.length));
        }
    }
}
