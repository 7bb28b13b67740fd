package io.verbena.launcher.embedded;

import io.verbena.launcher.program.CompiledSource;
import io.verbena.launcher.program.JavaCommand;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Works out how another JVM can run code that this one has loaded. */
public final class CallingProgram {
    private CallingProgram() {}

    /**
     * The class whose {@code main} method has led to the current call of an API's class.
     *
     * @throws IllegalStateException if the nearest one is not in the jar or folder of the code that calls. It is then likely
     *     that of a test runner or a server, which must not be started again.
     */
    public static Class<?> mainClass(Class<?> api) {
        List<StackWalker.StackFrame> callers = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.dropWhile(frame -> frame.getDeclaringClass() != api)
                        .dropWhile(frame -> frame.getDeclaringClass() == api)
                        .toList());
        Class<?> caller = callers.getFirst().getDeclaringClass();
        return callers.stream()
                .filter(frame -> frame.getMethodName().equals("main")
                        && frame.getDescriptor().matches("\\((\\[Ljava/lang/String;)?\\)V"))
                .<Class<?>>map(StackWalker.StackFrame::getDeclaringClass)
                .findFirst()
                .filter(main -> Objects.equals(
                        main.getProtectionDomain().getCodeSource(),
                        caller.getProtectionDomain().getCodeSource()))
                .orElseThrow(
                        () -> new IllegalStateException("It is not known which program the ranks are to run, since "
                                + caller.getName() + " was not called by a main method in its own jar or folder."
                                + " Launch from main, or name the class with Ranks.of(n).mainClass(...)."
                                + " In a test, call that main method, or use @MpiTest."));
    }

    /** The {@code java} command that runs a main class as this JVM would, with the options that ranks inherit. */
    public static List<String> command(Class<?> main, List<String> jvmOptions, List<String> arguments) {
        List<String> words = new ArrayList<>(List.of(JavaCommand.JAVA));
        words.addAll(InheritedOptions.before(jvmOptions));
        String stray = JavaCommand.parse(words, Path.of("").toAbsolutePath()).target();
        if (!stray.isEmpty()) {
            throw new IllegalArgumentException("\"" + stray + "\" is no option of the JVM. Those start with a dash.");
        }
        String modulePath = System.getProperty("jdk.module.path");
        if (modulePath != null) {
            words.add("--module-path=" + modulePath);
        }
        Set<String> classPath = classPath(main.getClassLoader());
        if (!classPath.isEmpty()) {
            words.addAll(List.of("-cp", String.join(":", classPath)));
        }
        String source = System.getProperty("jdk.launcher.sourcefile");
        if (source != null && isCompiledInMemory(main)) {
            words.add(CompiledSource.MAIN_CLASS_OPTION + main.getName());
            words.addAll(List.of("--source=" + Runtime.version().feature(), source));
        } else if (main.getModule().isNamed()) {
            words.addAll(List.of("-m", main.getModule().getName() + "/" + main.getName()));
        } else {
            if (!(main.getClassLoader() instanceof URLClassLoader)
                    && !ClassLoader.getSystemClassLoader().equals(main.getClassLoader())) {
                throw notInFiles(main);
            }
            words.add(main.getName());
        }
        words.addAll(arguments);
        return words;
    }

    /** A class path with all that a class can see, modules included. */
    public static String flatClassPath(Class<?> type) {
        Set<String> entries = classPath(type.getClassLoader());
        addEntries(System.getProperty("jdk.module.path", ""), entries);
        // Build tools patch tests into the module that they test, from a folder that is on neither path.
        if (type.getModule().isNamed()) {
            entries.add(locationOf(type).toString());
        }
        return String.join(":", entries);
    }

    /** Maven's exec:java, for one, keeps the application in a loader of its own. */
    private static Set<String> classPath(ClassLoader innermost) {
        List<ClassLoader> loaders = new ArrayList<>();
        for (ClassLoader loader = innermost; loader != null; loader = loader.getParent()) {
            loaders.addFirst(loader);
        }
        Set<String> entries = new LinkedHashSet<>();
        for (ClassLoader loader : loaders) {
            if (loader.equals(ClassLoader.getSystemClassLoader())) {
                addEntries(System.getProperty("java.class.path", ""), entries);
            } else if (loader instanceof URLClassLoader listing) {
                for (URL url : listing.getURLs()) {
                    if (url.getProtocol().equals("file")) {
                        entries.add(pathOf(url).toString());
                    }
                }
            }
        }
        return entries;
    }

    /** As absolute paths, since the ranks may be given another working directory. */
    private static void addEntries(String path, Set<String> entries) {
        for (String entry : path.isEmpty() ? new String[0] : path.split(":", -1)) {
            entries.add(Path.of(entry).toAbsolutePath().toString());
        }
    }

    private static boolean isCompiledInMemory(Class<?> type) {
        return type.getClassLoader() != null
                && "jdk.compiler"
                        .equals(type.getClassLoader().getClass().getModule().getName());
    }

    /** The jar or folder that a class came from. */
    static Path locationOf(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        URL location = source == null ? null : source.getLocation();
        if (location == null || !location.getProtocol().equals("file")) {
            throw notInFiles(type);
        }
        return pathOf(location);
    }

    private static Path pathOf(URL file) {
        try {
            return Path.of(file.toURI());
        } catch (URISyntaxException unescaped) {
            return Path.of(file.getPath());
        }
    }

    private static IllegalStateException notInFiles(Class<?> type) {
        return new IllegalStateException("Other JVMs cannot load " + type.getName()
                + ", since it is in no jar or folder of a class path or module path."
                + " Unpack jars that are nested in another, or shade them into one.");
    }
}
