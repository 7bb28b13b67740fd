package io.verbena.runtime.object;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Proxy;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds classes where the application would, also when it has a class loader that the library's cannot see. */
final class ApplicationObjectInput extends ObjectInputStream {
    private final Class<?> target;

    /** The loader of the class that the objects are stored in is asked first. */
    ApplicationObjectInput(InputStream in, Class<?> target) throws IOException {
        super(in);
        this.target = target;
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
        Class<?> found = find(description.getName());
        return found != null ? found : super.resolveClass(description);
    }

    @Override
    @SuppressWarnings("deprecation") // Only the class is wanted, and no instance.
    protected Class<?> resolveProxyClass(String[] names) throws IOException, ClassNotFoundException {
        Class<?>[] interfaces = new Class<?>[names.length];
        ClassLoader loader = null;
        for (int i = 0; i < names.length; i++) {
            Class<?> found = find(names[i]);
            if (found == null) {
                throw new ClassNotFoundException(names[i]);
            }
            interfaces[i] = found;
            loader = loader != null ? loader : found.getClassLoader();
        }
        return loader == null ? super.resolveProxyClass(names) : Proxy.getProxyClass(loader, interfaces);
    }

    private @Nullable Class<?> find(String name) {
        Class<?> found = load(name, target.getClassLoader());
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
