package io.verbena.launcher.program;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import java.io.IOException;
import java.lang.classfile.Annotation;
import java.lang.classfile.AttributedElement;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.lang.reflect.AccessFlag;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * The first step in making the ranks' AOT cache. It finds what is {@link Hot} in the library's jars, and writes to the
 * working directory the files that tell the JVM: three for the training run, and two that stay beside the cache.
 */
public final class HotMethods {
    static final String CLASSES = ".classes";
    static final String COMMANDS = ".commands";

    /**
     * What the JDK spends its time in while it opens our jars. Treated as hot, it is spared C2, which would finish only after
     * the jars are open. C2 has intrinsics for the general ones among them, so a program's own hot code does not notice.
     */
    private static final List<String> JAR_READING = List.of(
            "compileonly java/util/zip/ZipFile$Source.checkAndAddEntry",
            "compileonly java/util/zip/ZipUtils.get16",
            "compileonly java/util/zip/ZipUtils.get32",
            "compileonly jdk/internal/util/ArraysSupport.unsignedHashCode",
            "compileonly java/lang/StringCoding.countPositives",
            "compileonly java/lang/StringLatin1.indexOfChar");

    private final Set<String> classes = new TreeSet<>();
    private final Set<String> late = new TreeSet<>();
    private final List<String> methods = new ArrayList<>();
    private final List<String> compiled = new ArrayList<>(JAR_READING);
    private final List<String> commands = new ArrayList<>(List.of("quiet"));

    private HotMethods() {}

    /** The argument names an {@link Api}. */
    public static void main(String[] arguments) throws IOException {
        Api api = Api.valueOf(arguments[0]);
        String name = api.cacheName();
        HotMethods found = new HotMethods();
        for (String jar : Installation.ownJars(api)) {
            found.search(jar);
        }
        Files.write(Path.of(name + "-training.classes"), found.classes);
        found.classes.removeAll(found.late);
        Files.write(Path.of(name + CLASSES), found.classes);
        Files.write(Path.of(name + COMMANDS), found.commands);
        Files.write(Path.of(name + "-training.methods"), found.methods);
        Files.write(
                Path.of(name + "-training.commands"),
                Stream.concat(found.commands.stream(), found.compiled.stream()).toList());
    }

    private void search(String jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar)) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (entry.getName().endsWith(".class")) {
                    add(ClassFile.of().parse(zip.getInputStream(entry).readAllBytes()));
                }
            }
        }
    }

    private void add(ClassModel type) {
        String path = type.thisClass().asInternalName();
        String name = path.replace('/', '.');
        markOn(type, Hot.class).ifPresent(mark -> {
            classes.add(name);
            if (!mark.elements().isEmpty()) {
                late.add(name);
            }
        });
        if (isInitialisedOnlyWithAnImplementation(type)) {
            classes.add(name);
        }
        for (MethodModel method : type.methods()) {
            String pattern = path + "." + method.methodName() + method.methodType();
            // The bridge that javac adds to a public subclass has the marks of the method that it calls.
            if (method.flags().has(AccessFlag.BRIDGE)) {
                continue;
            }
            markOn(method, Hot.class).ifPresent(mark -> {
                classes.add(name);
                methods.add(name + " " + method.methodName() + " " + method.methodType());
                compiled.add("compileonly " + pattern);
                // Only one element applies in each place, and is written only to be true.
                if (!mark.elements().isEmpty()) {
                    commands.add("dontinline " + pattern);
                }
            });
            markOn(method, Inline.class).ifPresent(_ -> {
                classes.add(name);
                commands.add("inline " + pattern);
            });
            markOn(method, Cold.class).ifPresent(_ -> commands.add("dontinline " + pattern));
        }
    }

    /**
     * An interface with default methods, and nothing else to initialise. The JVM would put off every hot method that
     * mentions it until an implementation is first used, which in most jobs is late or never.
     */
    private static boolean isInitialisedOnlyWithAnImplementation(ClassModel type) {
        return type.flags().has(AccessFlag.INTERFACE)
                && type.methods().stream()
                        .noneMatch(method -> method.methodName().equalsString("<clinit>"))
                && type.methods().stream()
                        .anyMatch(method ->
                                method.code().isPresent() && !method.flags().has(AccessFlag.STATIC));
    }

    private static Optional<Annotation> markOn(AttributedElement element, Class<?> mark) {
        return element.findAttribute(Attributes.runtimeInvisibleAnnotations()).stream()
                .flatMap(all -> all.annotations().stream())
                .filter(annotation -> annotation.className().equalsString(mark.descriptorString()))
                .findAny();
    }
}
