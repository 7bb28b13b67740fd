package io.verbena.system.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.DocTrees;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePathScanner;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.lang.reflect.Member;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the API and what is written about it together. */
class DocumentationTest {
    private static final Pattern MEMBER = Pattern.compile("`([A-Z]\\w+)\\.(\\w+)[`(]");
    private static final Pattern ROW = Pattern.compile("(?m)^\\| (`MPI_.*?) \\| (.*) \\|$");
    private static final Pattern FUNCTION = Pattern.compile("`(MPI_\\w+)`");
    private static final Pattern CONSTRUCTOR = Pattern.compile("`new (\\w+)`");

    @ParameterizedTest
    @ValueSource(strings = {"api.md", "functions.md", "migrating.md", "sessions.md"})
    void everyMemberThatAPageNamesExists(String page) throws IOException {
        String text = Files.readString(Testbed.ROOT.resolve("docs").resolve(page));
        assertThat(MEMBER.matcher(text).results().toList())
                .isNotEmpty()
                .filteredOn(name -> !exists(name.group(1), name.group(2)))
                .extracting(name -> name.group())
                .isEmpty();
    }

    @Test
    void theTableGivesEveryFunctionOfTheStandardAJavaNameOrAReason() throws IOException {
        String page = Files.readString(Testbed.ROOT.resolve("docs/functions.md"));
        List<String> mapped = new ArrayList<>();
        for (MatchResult row : ROW.matcher(page).results().toList()) {
            FUNCTION.matcher(row.group(1)).results().forEach(name -> mapped.add(name.group(1)));
            List<MatchResult> constructors =
                    CONSTRUCTOR.matcher(row.group(2)).results().toList();
            assertThat(constructors).as(row.group()).allMatch(name -> canConstruct(name.group(1)));
            assertThat(!constructors.isEmpty()
                            || MEMBER.matcher(row.group(2)).find()
                            || row.group(2).startsWith("No use: "))
                    .as(row.group())
                    .isTrue();
        }
        List<String> standard =
                Files.readAllLines(Testbed.ROOT.resolve("system-tests/src/test/resources/mpi-4.1-functions.txt"))
                        .stream()
                        .filter(line -> !line.startsWith("#"))
                        .flatMap(line -> Stream.of(line.split(" ", -1)))
                        .toList();
        assertThat(standard).hasSize(505);
        assertThat(mapped).containsExactlyInAnyOrderElementsOf(standard);
    }

    private static boolean canConstruct(String type) {
        Class<?> found = Class.forName(MPI.class.getModule(), "mpi." + type);
        return found != null && found.getConstructors().length > 0;
    }

    @ParameterizedTest
    @CsvSource({"mpi-api, 700", "mpi-mpj, 250"})
    void everyPublicMemberHasJavadoc(String module, int atLeast) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (Stream<Path> paths = Files.walk(Testbed.ROOT.resolve(module + "/src/main/java"));
                StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null)) {
            List<Path> sources =
                    paths.filter(path -> path.toString().endsWith(".java")).toList();
            JavacTask task = (JavacTask)
                    compiler.getTask(null, files, null, null, null, files.getJavaFileObjectsFromPaths(sources));
            Members members = new Members(DocTrees.instance(task));
            for (CompilationUnitTree unit : task.parse()) {
                members.scan(unit, null);
            }
            assertThat(members.bare).isEmpty();
            assertThat(members.documented).isGreaterThan(atLeast);
        }
    }

    private static boolean exists(String type, String member) {
        for (String prefix : List.of("mpi.", "mpi.ext.", "mpi.tool.", "java.lang.")) {
            Module module = (prefix.startsWith("mpi") ? MPI.class : Object.class).getModule();
            Class<?> found = Class.forName(module, prefix + type);
            if (found != null) {
                return Stream.<Member>concat(Stream.of(found.getMethods()), Stream.of(found.getFields()))
                        .anyMatch(candidate -> candidate.getName().equals(member));
            }
        }
        return false;
    }

    private static final class Members extends TreePathScanner<Void, Void> {
        private final DocTrees trees;
        private final List<String> bare = new ArrayList<>();
        private int documented;

        Members(DocTrees trees) {
            this.trees = trees;
        }

        @Override
        public Void visitClass(ClassTree type, Void unused) {
            check(type.getModifiers(), type.getSimpleName());
            // The public members of an abstract class reach users through its subclasses.
            Set<Modifier> flags = type.getModifiers().getFlags();
            boolean reached = flags.contains(Modifier.PUBLIC) || flags.contains(Modifier.ABSTRACT);
            return reached ? super.visitClass(type, null) : null;
        }

        @Override
        public Void visitMethod(MethodTree method, Void unused) {
            check(method.getModifiers(), method.getName());
            return null;
        }

        @Override
        public Void visitVariable(VariableTree field, Void unused) {
            check(field.getModifiers(), field.getName());
            return null;
        }

        /** An override inherits its comment. */
        private void check(ModifiersTree modifiers, CharSequence name) {
            boolean visible = modifiers.getFlags().contains(Modifier.PUBLIC)
                    || modifiers.getFlags().contains(Modifier.PROTECTED);
            if (!visible || modifiers.toString().contains("@Override")) {
                return;
            }
            if (trees.getDocComment(getCurrentPath()) == null) {
                bare.add(getCurrentPath().getCompilationUnit().getSourceFile().getName() + ": " + name);
            } else {
                documented++;
            }
        }
    }
}
