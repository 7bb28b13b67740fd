package io.verbena.launcher.program;

import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;

/** Reads a class path as {@code java} does. */
public final class ClassPathEntries {
    private ClassPathEntries() {}

    /** Returns the entries as absolute paths, with the jars of a directory in place of its {@code *}. */
    public static List<Path> expand(String classPath, Path directory) {
        List<Path> entries = new ArrayList<>();
        for (String entry : classPath.split(":", -1)) {
            Path path = directory.resolve(entry).normalize();
            if (path.endsWith("*")) {
                String[] names = path.resolveSibling(".").toFile().list();
                for (String name : new TreeSet<>(names == null ? List.of() : Arrays.asList(names))) {
                    if (name.endsWith(".jar") || name.endsWith(".JAR")) {
                        entries.add(path.resolveSibling(name));
                    }
                }
            } else {
                entries.add(path);
            }
        }
        return entries;
    }

    /** Returns a loader over the library and these entries, with which a command sees third-party components. */
    public static ClassLoader loader(List<Path> entries) {
        ClassLoader library = ClassPathEntries.class.getClassLoader();
        return entries.isEmpty() ? library : new URLClassLoader(urls(entries), library);
    }

    static URL[] urls(List<Path> entries) {
        URL[] urls = new URL[entries.size()];
        try {
            for (int i = 0; i < urls.length; i++) {
                urls[i] = entries.get(i).toUri().toURL();
            }
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
        return urls;
    }
}
