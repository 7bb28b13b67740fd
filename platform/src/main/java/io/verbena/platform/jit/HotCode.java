package io.verbena.platform.jit;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Starts the compilation of {@link Hot} methods, which the JVM begins as soon as their classes are initialised. */
public final class HotCode {
    /** Names a file with the name of a class on each line. Set only where the JVM has a cache that marks their methods. */
    public static final String CLASSES_PROPERTY = "verbena.hotClasses";

    private static final String[] CLASSES = read(System.getProperty(CLASSES_PROPERTY));

    private HotCode() {}

    private static String[] read(@Nullable String file) {
        if (file == null) {
            return new String[0];
        }
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).split("\n");
        } catch (IOException removedSinceTheLaunch) {
            return new String[0];
        }
    }

    /** Whether the JVM has been told of the marks, and so inlines what is marked {@link Inline}. */
    public static boolean marksApply() {
        return CLASSES.length > 0;
    }

    /** Initialises the marked classes of a package and of those below it. Call once it is known that they will be used. */
    public static void prepare(String packageName) {
        for (String name : CLASSES) {
            if (name.startsWith(packageName) && name.charAt(packageName.length()) == '.') {
                initialise(name);
            }
        }
    }

    /** Initialises a class that is marked to wait for its first use. */
    public static void prepare(Class<?> type) {
        initialise(type.getName());
    }

    private static void initialise(String name) {
        try {
            Class.forName(name, true, HotCode.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new LinkageError("the cache names a class that the jars lack", e);
        }
    }
}
