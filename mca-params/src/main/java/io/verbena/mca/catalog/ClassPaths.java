package io.verbena.mca.catalog;

import java.io.File;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Lets a command see the third-party components on an application's class path. */
public final class ClassPaths {
    private ClassPaths() {}

    /** Returns a loader over the library and a class path written as for {@code java -cp}, wildcards included. */
    public static ClassLoader loader(String classPath) {
        List<URL> urls = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            File file = new File(entry);
            if (file.getName().equals("*")) {
                File[] folder = new File(entry.substring(0, entry.length() - 1) + ".").listFiles();
                for (File member : folder == null ? new File[0] : folder) {
                    if (member.getName().toLowerCase(Locale.ROOT).endsWith(".jar")) {
                        urls.add(url(member));
                    }
                }
            } else if (!entry.isEmpty()) {
                urls.add(url(file));
            }
        }
        ClassLoader library = ClassPaths.class.getClassLoader();
        return urls.isEmpty() ? library : new URLClassLoader(urls.toArray(new URL[0]), library);
    }

    private static URL url(File file) {
        try {
            return file.toURI().toURL();
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }
}
