package io.verbena.launcher.program;

import io.verbena.mca.UserFile;
import io.verbena.mca.VerbenaException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A {@code java} command line, taken apart.
 *
 * @param java {@code java} for the launcher's own JDK, or the path that the user gave
 * @param options the JVM's, without the class path
 * @param classPath null if none was given
 * @param target a class, a jar or a source file; empty for {@link Form#OTHER}
 */
public record JavaCommand(
        String java,
        List<String> options,
        @Nullable String classPath,
        Form form,
        String target,
        List<String> arguments) {
    public static final String JAVA = "java";

    private static final List<String> CLASS_PATH = List.of("-cp", "-classpath", "--class-path");
    private static final List<String> WITH_VALUE = List.of(
            "-p",
            "--module-path",
            "--upgrade-module-path",
            "--add-modules",
            "--limit-modules",
            "--add-exports",
            "--add-opens",
            "--add-reads",
            "--patch-module",
            "--enable-native-access",
            "--source");

    /** What names the code to run. */
    public enum Form {
        CLASS,
        JAR,
        SOURCE,
        /** A module, or nothing, as in {@code java -version}. The arguments then start with what names it. */
        OTHER
    }

    /** Tells whether a command starts with {@code java}, a source file or a jar. */
    public static boolean isJava(List<String> words) {
        String first = words.getFirst();
        return isJvm(first) || first.endsWith(".java") || first.endsWith(".jar");
    }

    /** Tells whether an option takes the next word as its value. */
    public static boolean takesValue(String option) {
        return CLASS_PATH.contains(option) || WITH_VALUE.contains(option);
    }

    /** Puts JVM options into a command for which {@link #isJava} holds. */
    public static List<String> withOptions(List<String> words, List<String> options) {
        boolean named = isJvm(words.getFirst());
        List<String> all = new ArrayList<>(List.of(named ? words.getFirst() : JAVA));
        all.addAll(options);
        all.addAll(words.subList(named ? 1 : 0, words.size()));
        return all;
    }

    /** Parses a command for which {@link #isJava} holds. Argument files are read relative to the directory. */
    public static JavaCommand parse(List<String> words, Path directory) {
        Deque<String> rest = new ArrayDeque<>(words);
        String java = isJvm(rest.getFirst()) ? rest.removeFirst() : JAVA;
        List<String> options = new ArrayList<>();
        String classPath = null;
        boolean jar = false;
        boolean source = false;
        int afterFile = rest.size();
        while (!rest.isEmpty() && !namesModule(rest.getFirst())) {
            boolean fromFile = rest.size() > afterFile;
            String word = rest.removeFirst();
            if (word.startsWith("@") && !fromFile) {
                afterFile = rest.size();
                expand(directory.resolve(word.substring(1)), rest);
            } else if (CLASS_PATH.contains(word)) {
                classPath = valueOf(word, rest);
            } else if (word.startsWith("--class-path=")) {
                classPath = word.substring(word.indexOf('=') + 1);
            } else if (word.equals("-jar")) {
                jar = true;
            } else if (word.startsWith("-")) {
                String option = WITH_VALUE.contains(word) && word.startsWith("--")
                        ? word + "=" + valueOf(word, rest)
                        : word.equals("-p") ? "--module-path=" + valueOf(word, rest) : word;
                source |= option.startsWith("--source=");
                options.add(option);
            } else {
                Form form = jar || word.endsWith(".jar")
                        ? Form.JAR
                        : source || word.endsWith(".java") ? Form.SOURCE : Form.CLASS;
                return new JavaCommand(java, options, classPath, form, word, new ArrayList<>(rest));
            }
        }
        return new JavaCommand(java, options, classPath, Form.OTHER, "", new ArrayList<>(rest));
    }

    /** What one of the JVM's variables holds, with the content of the argument files that it may name. */
    static List<String> optionsIn(String variable, Map<String, String> environment, Path directory) {
        String value = environment.getOrDefault(variable, "");
        if (!value.contains("@") || !variable.equals("JDK_JAVA_OPTIONS")) {
            return List.of(value);
        }
        Deque<String> options = new ArrayDeque<>();
        try {
            for (String word : ShellWords.split(value, variable).reversed()) {
                if (word.startsWith("@") && !word.startsWith("@@")) {
                    expand(directory.resolve(word.substring(1)), options);
                } else {
                    options.addFirst(word);
                }
            }
        } catch (VerbenaException javaMayKnowBetter) {
            // As for any file of options that is not read here, nothing is assumed.
            return List.of("-XX:VMOptionsFile");
        }
        return new ArrayList<>(options);
    }

    /** The class path that the user means: as given or in {@code CLASSPATH}, then the working directory. */
    public String applicationPath(Map<String, String> environment) {
        String given = classPath != null ? classPath : environment.getOrDefault("CLASSPATH", "");
        return (form == Form.JAR ? target + ":" : "") + (given.isEmpty() ? "." : given + ":.");
    }

    JavaCommand withOptions(List<String> others) {
        return new JavaCommand(java, others, classPath, form, target, arguments);
    }

    public JavaCommand withClassPath(@Nullable String path) {
        return new JavaCommand(java, options, path, form, target, arguments);
    }

    /** Puts the command together again. */
    public List<String> words() {
        List<String> words = new ArrayList<>(List.of(java));
        words.addAll(options);
        if (classPath != null) {
            words.addAll(List.of("-cp", classPath));
        }
        if (form != Form.OTHER) {
            words.addAll(form == Form.JAR ? List.of("-jar", target) : List.of(target));
        }
        words.addAll(arguments);
        return words;
    }

    private static boolean isJvm(String word) {
        return word.equals(JAVA) || word.endsWith("/java");
    }

    private static boolean namesModule(String word) {
        return word.equals("-m") || word.equals("--module") || word.startsWith("--module=");
    }

    private static String valueOf(String option, Deque<String> rest) {
        if (rest.isEmpty()) {
            throw new VerbenaException("java's option " + option + " needs a value.", "Write one after it.");
        }
        return rest.removeFirst();
    }

    private static void expand(Path file, Deque<String> rest) {
        List<String> lines = UserFile.readLines(file);
        for (int i = lines.size() - 1; i >= 0; i--) {
            for (String word :
                    ShellWords.split(lines.get(i), file + ", line " + (i + 1)).reversed()) {
                rest.addFirst(word);
            }
        }
    }
}
