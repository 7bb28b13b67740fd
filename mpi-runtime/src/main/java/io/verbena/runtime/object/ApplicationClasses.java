package io.verbena.runtime.object;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds classes where the application would, also when it has a class loader that the library's cannot see. */
public final class ApplicationClasses {
    private ApplicationClasses() {}

    /** Asks the preferred loader, then the thread's, then those of the callers. */
    public static @Nullable Class<?> find(String name, @Nullable ClassLoader preferred) {
        Class<?> found = load(name, preferred);
        found = found != null ? found : load(name, Thread.currentThread().getContextClassLoader());
        return found != null ? found : findThroughCallers(name);
    }

    private static @Nullable Class<?> findThroughCallers(String name) {
        for (StackWalker.StackFrame frame : StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(Stream::toList)) {
            Class<?> found = load(name, frame.getDeclaringClass().getClassLoader());
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private static @Nullable Class<?> load(String name, @Nullable ClassLoader loader) {
        try {
            return loader == null ? null : Class.forName(name, false, loader);
        } catch (ClassNotFoundException e) {
            return null;
        }
    }
}
