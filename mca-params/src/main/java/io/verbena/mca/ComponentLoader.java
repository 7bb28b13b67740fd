package io.verbena.mca;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Enumeration;

/**
 * The application's class loader, as far as components may be found in it. A search of the whole class path would open
 * the jars of our transports' libraries, which takes a tenth of a rank's start-up and finds nothing.
 */
public final class ComponentLoader extends ClassLoader {
    /** In which the launcher says how many entries at the end of the class path are such jars. */
    public static final String LIBRARIES_PROPERTY = "verbena.libraryJars";

    private static final ClassLoader SYSTEM = shorten(getSystemClassLoader());

    private final URLClassLoader finder;

    private ComponentLoader(ClassLoader whole, URL[] searched) {
        super(whole);
        finder = new URLClassLoader(searched, null);
    }

    /** What to give {@link java.util.ServiceLoader} in the place of a loader. */
    public static ClassLoader of(ClassLoader loader) {
        return loader.equals(getSystemClassLoader()) ? SYSTEM : loader;
    }

    private static ClassLoader shorten(ClassLoader whole) {
        String[] entries = System.getProperty("java.class.path", "").split(File.pathSeparator, -1);
        int libraries = Integer.getInteger(LIBRARIES_PROPERTY, -1);
        if (libraries < 0 || libraries >= entries.length) {
            return whole;
        }
        URL[] searched = new URL[entries.length - libraries];
        try {
            for (int i = 0; i < searched.length; i++) {
                searched[i] = new File(entries[i]).toURI().toURL();
            }
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
        return new ComponentLoader(whole, searched);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        return finder.findResources(name);
    }
}
