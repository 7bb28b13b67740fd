package io.verbena.launcher.program;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import io.verbena.mca.VerbenaException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * A source file compiled in memory, with those beside it that it uses, by the rules of {@code java File.java}.
 *
 * @param files the class files, by their paths on a class path
 */
public record CompiledSource(String mainClass, Map<String, byte[]> files) {
    /** Among a command's options, names the class to run in place of the file's own. */
    public static final String MAIN_CLASS_OPTION = "-Dverbena.mainClass=";

    private static final Pattern MPJ_CALL = Pattern.compile("COMM_WORLD\\s*\\.\\s*[A-Z]|[cC]omm\\.(Rank|Size)\\(\\)");

    /** Compiles the target of a command of {@link JavaCommand.Form#SOURCE}. */
    public static CompiledSource compile(
            JavaCommand java, Path directory, Map<String, String> environment, Api chosen) {
        Path source = directory.resolve(java.target()).normalize();
        if (!Files.isRegularFile(source)) {
            throw new ProgramException(
                    ProgramException.MISSING, "the source file " + source + " does not exist.", "Check the path.");
        }
        Api likely = chosen == Api.AUTO ? likelyApi(source) : chosen;
        try {
            return compile(java, source, directory, environment, likely);
        } catch (VerbenaException first) {
            if (chosen != Api.AUTO) {
                throw first;
            }
            try {
                return compile(java, source, directory, environment, likely.other());
            } catch (VerbenaException neither) {
                throw first;
            }
        }
    }

    /** A guess from the text. Where the compiler is asked, it only decides whose errors are shown. */
    static Api likelyApi(Path source) {
        try {
            return MPJ_CALL.matcher(Files.readString(source, StandardCharsets.ISO_8859_1))
                            .find()
                    ? Api.MPJ
                    : Api.OPENMPI;
        } catch (IOException reportedByTheCompiler) {
            return Api.OPENMPI;
        }
    }

    private static CompiledSource compile(
            JavaCommand java, Path source, Path directory, Map<String, String> environment, Api api) {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StringWriter errors = new StringWriter();
        Map<String, byte[]> classes = new TreeMap<>();
        try (StandardJavaFileManager disk = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            List<JavaFileObject> units = List.of(
                    anyClassName(disk.getJavaFileObjects(source).iterator().next()));
            JavaCommand modular = ModulePath.withLibrary(java, directory, api);
            List<String> options = options(modular == null ? java : modular);
            JavacTask parser = (JavacTask) compiler.getTask(Writer.nullWriter(), disk, null, options, null, units);
            CompilationUnitTree unit = parser.parse().iterator().next();
            String packagePrefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
            disk.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(sourceRoot(source, packagePrefix)));
            disk.setLocationFromPaths(
                    StandardLocation.CLASS_PATH,
                    ClassPathEntries.expand(Installation.around(java.applicationPath(environment), api), directory));
            if (!compiler.getTask(errors, inMemory(disk, classes), null, options, null, units)
                    .call()) {
                throw new VerbenaException(
                        java.target() + " does not compile.\n"
                                + errors.toString().strip(),
                        "");
            }
            String main = packagePrefix + mainClass(unit, source);
            for (String option : java.options()) {
                main = option.startsWith(MAIN_CLASS_OPTION) ? option.substring(MAIN_CLASS_OPTION.length()) : main;
            }
            return new CompiledSource(main, classes);
        } catch (IOException | IllegalArgumentException e) {
            throw new VerbenaException("cannot compile " + source + ": " + e.getMessage(), "", e);
        }
    }

    private static List<String> options(JavaCommand java) {
        List<String> options = new ArrayList<>(List.of("-g", "-proc:none", "-nowarn", "-Xprefer:source"));
        for (String option : java.options()) {
            if (option.equals("--enable-preview")) {
                options.addAll(List.of(
                        option, "-source", Integer.toString(Runtime.version().feature())));
            } else if (option.startsWith("--add-modules=")
                    || option.startsWith("--add-exports=")
                    || option.startsWith("--module-path=")) {
                options.add(option);
            }
        }
        return options;
    }

    private static Path sourceRoot(Path source, String packagePrefix) {
        Path folder = source.resolveSibling(".").normalize();
        String packagePath = packagePrefix.replace('.', '/');
        boolean inItsPackage = !packagePath.isEmpty() && folder.endsWith(packagePath);
        return inItsPackage
                ? folder.resolve("../".repeat(Path.of(packagePath).getNameCount()))
                        .normalize()
                : folder;
    }

    /** The first class if it has a main method, else the one named like the file. */
    private static String mainClass(CompilationUnitTree unit, Path source) {
        for (Tree declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree type) {
                for (Tree member : type.getMembers()) {
                    if (member instanceof MethodTree method && method.getName().contentEquals("main")) {
                        return type.getSimpleName().toString();
                    }
                }
                break;
            }
        }
        return source.getFileName().toString().replace(".java", "");
    }

    private static JavaFileObject anyClassName(JavaFileObject file) {
        return new ForwardingJavaFileObject<>(file) {
            @Override
            public Kind getKind() {
                return Kind.SOURCE;
            }

            @Override
            public boolean isNameCompatible(String simpleName, Kind kind) {
                return kind == Kind.SOURCE && !simpleName.endsWith("-info");
            }
        };
    }

    private static JavaFileManager inMemory(StandardJavaFileManager disk, Map<String, byte[]> classes) {
        return new ForwardingJavaFileManager<>(disk) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
                String path = name.replace('.', '/') + kind.extension;
                return new SimpleJavaFileObject(Path.of("/", path).toUri(), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return new ByteArrayOutputStream() {
                            @Override
                            public void close() {
                                classes.put(path, toByteArray());
                            }
                        };
                    }
                };
            }
        };
    }
}
