package io.verbena.runtime.object;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** Reads objects whose classes are {@link ApplicationClasses}. */
public final class ApplicationObjectInput extends ObjectInputStream {
    private final @Nullable ClassLoader preferred;

    /** The preferred loader is asked first. */
    public ApplicationObjectInput(InputStream in, @Nullable ClassLoader preferred) throws IOException {
        super(in);
        this.preferred = preferred;
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
        Class<?> found = ApplicationClasses.find(description.getName(), preferred);
        return found != null ? found : super.resolveClass(description);
    }

    @Override
    @SuppressWarnings("deprecation") // Only the class is wanted, and no instance.
    protected Class<?> resolveProxyClass(String[] names) throws IOException, ClassNotFoundException {
        Class<?>[] interfaces = new Class<?>[names.length];
        ClassLoader loader = null;
        for (int i = 0; i < names.length; i++) {
            Class<?> found = ApplicationClasses.find(names[i], preferred);
            if (found == null) {
                throw new ClassNotFoundException(names[i]);
            }
            interfaces[i] = found;
            loader = loader != null ? loader : found.getClassLoader();
        }
        return loader == null ? super.resolveProxyClass(names) : Proxy.getProxyClass(loader, interfaces);
    }
}
