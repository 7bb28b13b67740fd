package io.verbena.runtime.wireup;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** Calls C functions by name. Wire-up makes so few calls that their cost does not matter. */
@SuppressWarnings("restricted")
final class Native {
    private Native() {}

    static MethodHandle function(SymbolLookup library, String name, FunctionDescriptor type, Linker.Option... options) {
        return Linker.nativeLinker().downcallHandle(library.findOrThrow(name), type, options);
    }

    static MethodHandle libc(String name, FunctionDescriptor type, Linker.Option... options) {
        return function(Linker.nativeLinker().defaultLookup(), name, type, options);
    }

    /** Calls a function and returns its result, or 0 if it has none. */
    static long call(MethodHandle function, Object... arguments) {
        try {
            Object result = function.invokeWithArguments(arguments);
            return result instanceof MemorySegment pointer
                    ? pointer.address()
                    : result instanceof Number number ? number.longValue() : 0;
        } catch (Throwable e) {
            throw new IllegalStateException("a call into C failed", e);
        }
    }

    static MemorySegment at(long address, long bytes) {
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    /** The text that a C function returned. */
    static String string(long address) {
        return at(address, Integer.MAX_VALUE).getString(0);
    }
}
