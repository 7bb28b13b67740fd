package io.verbena.pml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.platform.memory.NativeCall;
import io.verbena.platform.memory.RawMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;

/** The plumbing of calls to and from C. Pointers travel as {@code long}, so that no call allocates. */
final class Native {
    private static final Linker LINKER = Linker.nativeLinker();
    private static final Map<Class<?>, MemoryLayout> LAYOUTS =
            Map.of(long.class, JAVA_LONG, int.class, JAVA_INT, byte.class, JAVA_BYTE);

    private static final int REGISTERS = 4;

    private Native() {}

    /**
     * Calls a function away from the message path. Numbers go as they are, and strings and segments by address. Narrow the
     * result to the function's own type.
     */
    static long call(SymbolLookup library, String name, Object... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            long[] words = new long[REGISTERS];
            for (int i = 0; i < arguments.length; i++) {
                Object value = arguments[i] instanceof String text ? arena.allocateFrom(text) : arguments[i];
                words[i] = value instanceof MemorySegment segment ? segment.address() : ((Number) value).longValue();
            }
            return NativeCall.call(library.findOrThrow(name).address(), words[0], words[1], words[2], words[3], 0, 0);
        }
    }

    static long libc(String name, Object... arguments) {
        return call(LINKER.defaultLookup(), name, arguments);
    }

    /** A C function, valid for good, that runs a method. Whatever the method throws would stop the JVM. */
    static long callback(
            MethodHandles.Lookup lookup, Object receiver, String name, Class<?> result, Class<?>... parameters) {
        try {
            MethodHandle method = lookup.bind(receiver, name, MethodType.methodType(result, parameters));
            return LINKER.upcallStub(method, describe(method.type()), Arena.global())
                    .address();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    static String string(long address) {
        return RawMemory.ALL.getString(address);
    }

    /** What a function such as {@code ucp_ep_print_info} writes about an object. */
    static String printout(SymbolLookup library, String function, long object) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(JAVA_LONG);
            long stream = libc("open_memstream", text, arena.allocate(JAVA_LONG));
            call(library, function, object, stream);
            libc("fclose", stream);
            String printed = string(text.get(JAVA_LONG, 0));
            libc("free", text.get(JAVA_LONG, 0));
            return printed;
        }
    }

    private static FunctionDescriptor describe(MethodType type) {
        MemoryLayout[] parameters =
                type.parameterList().stream().map(LAYOUTS::get).toArray(MemoryLayout[]::new);
        MemoryLayout result = LAYOUTS.get(type.returnType());
        return result == null ? FunctionDescriptor.ofVoid(parameters) : FunctionDescriptor.of(result, parameters);
    }
}
