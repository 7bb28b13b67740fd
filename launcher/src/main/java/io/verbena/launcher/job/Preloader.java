package io.verbena.launcher.job;

import io.verbena.launcher.cli.JobRequest;
import io.verbena.launcher.link.AppContext;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.launcher.program.Api;
import io.verbena.launcher.program.ClassPathEntries;
import io.verbena.launcher.program.CompiledSource;
import io.verbena.launcher.program.Executables;
import io.verbena.launcher.program.JarManifest;
import io.verbena.launcher.program.JavaCommand;
import io.verbena.launcher.program.ModulePath;
import io.verbena.mca.VerbenaException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The files that go to every host before ranks start: compiled sources, and what the user asks to preload. */
final class Preloader {
    private static final int CHUNK = 1 << 20;

    /** Opens a file's content. */
    private interface Content {
        InputStream open() throws IOException;
    }

    private record Item(boolean executable, Content content) {}

    /** Sends a chunk, and returns once every host has it. */
    interface Broadcast {
        void send(RmlMessage.FileChunk piece) throws InterruptedException;
    }

    private final Map<String, String> jobEnvironment;
    private final Map<String, Item> items = new LinkedHashMap<>();
    private final Map<String, Path> preloadedFrom = new HashMap<>();
    private final Map<String, Integer> daemonsReached = new HashMap<>();
    private final Api api;
    private int compilations;

    /** Takes the environment that the ranks will have, for its {@code PATH} and {@code CLASSPATH}. */
    Preloader(Map<String, String> jobEnvironment, Api api) {
        this.api = api;
        this.jobEnvironment = jobEnvironment;
    }

    /** Notes the files that an app context needs, and returns its program as the hosts are to run it. */
    AppContext load(JobRequest.App app) {
        AppContext program = app.program();
        Path here = Path.of(program.directory());
        List<String> words = new ArrayList<>(program.words());
        Map<String, String> environment = program.environmentOver(jobEnvironment);
        if (JavaCommand.isJava(words)) {
            JavaCommand java = JavaCommand.parse(words, here);
            words = loadJava(java, baseDirectory(java, here), environment, app.preloadBinary())
                    .words();
        } else if (app.preloadBinary()) {
            String name = words.getFirst();
            Path executable = Executables.require(name, program.searchPath(), environment, baseDirectory(name, here));
            words.set(0, addProgram(executable.normalize(), ""));
        }
        List<String> preloaded = new ArrayList<>();
        for (String name : app.preloadFiles()) {
            preload(name, preloaded);
        }
        return new AppContext(
                words,
                program.directory(),
                program.start(),
                program.searchPath(),
                program.environment(),
                program.edits(),
                preloaded);
    }

    /** Sends each file to those daemons that lack it. A spawn may add both files and daemons. */
    void send(int daemons, Broadcast broadcast) throws InterruptedException {
        for (Map.Entry<String, Item> item : items.entrySet()) {
            int first = daemonsReached.getOrDefault(item.getKey(), 0);
            if (first == daemons) {
                continue;
            }
            daemonsReached.put(item.getKey(), daemons);
            try (InputStream in = item.getValue().content().open()) {
                byte[] bytes;
                do {
                    bytes = in.readNBytes(CHUNK);
                    broadcast.send(new RmlMessage.FileChunk(
                            first, item.getKey(), item.getValue().executable(), bytes));
                } while (bytes.length == CHUNK);
            } catch (IOException e) {
                throw unreadable(e);
            }
        }
    }

    private static Path baseDirectory(JavaCommand java, Path workingDirectory) {
        String classPath = java.classPath();
        String first = java.form() != JavaCommand.Form.CLASS
                ? java.target()
                : classPath != null
                        ? classPath.split("[:*]", -1)[0]
                        : java.target().replace('.', '/') + ".class";
        return baseDirectory(first, workingDirectory);
    }

    /** What mpirun reads itself is relative to the ranks' working directory if it is there, else to mpirun's own. */
    private static Path baseDirectory(String name, Path workingDirectory) {
        return Files.exists(workingDirectory.resolve(name))
                ? workingDirectory
                : Path.of("").toAbsolutePath();
    }

    private JavaCommand loadJava(JavaCommand java, Path here, Map<String, String> environment, boolean preloadBinary) {
        String classPath = java.classPath() != null ? java.classPath() : environment.get("CLASSPATH");
        String target = java.target();
        if (preloadBinary) {
            String modulePath = ModulePath.of(java);
            java = modulePath == null ? java : ModulePath.replace(java, addPath(modulePath, here));
            classPath = classPath == null && java.form() == JavaCommand.Form.CLASS
                    ? addProgram(here, ".class")
                    : classPath == null ? "" : addPath(classPath, here);
            target = java.form() == JavaCommand.Form.JAR
                    ? addProgram(here.resolve(target).normalize(), "")
                    : target;
        }
        if (java.form() != JavaCommand.Form.SOURCE) {
            return new JavaCommand(java.java(), java.options(), classPath, java.form(), target, java.arguments());
        }
        CompiledSource source = CompiledSource.compile(java, here, environment, api);
        String folder = "classes-" + ++compilations;
        source.files()
                .forEach((path, bytes) ->
                        items.put(folder + "/" + path, new Item(false, () -> new ByteArrayInputStream(bytes))));
        List<String> options = new ArrayList<>(java.options());
        options.removeIf(option -> option.startsWith("--source="));
        return new JavaCommand(
                java.java(),
                options,
                AppContext.PRELOAD_ROOT + "/" + folder + (classPath == null ? "" : ":" + classPath),
                JavaCommand.Form.CLASS,
                source.mainClass(),
                java.arguments());
    }

    private String addPath(String path, Path here) {
        StringJoiner entries = new StringJoiner(":");
        for (Path entry : ClassPathEntries.expand(path, here)) {
            entries.add(addProgram(entry, ""));
        }
        return entries.toString();
    }

    /** Keeps the whole path, so that what a manifest names relative to its jar is found. Returns the new one. */
    private String addProgram(Path path, String ending) {
        String name = "program" + path;
        boolean known = items.containsKey(name);
        for (Path file : filesIn(path)) {
            if (file.toString().endsWith(ending)) {
                add("program" + file, file);
            }
        }
        if (!known && name.endsWith(".jar") && Files.isRegularFile(path)) {
            for (Path dependency : new JarManifest(path).dependencies()) {
                addProgram(dependency, "");
            }
        }
        return AppContext.PRELOAD_ROOT + "/" + name;
    }

    /** A path below the working directory keeps its form; any other keeps only its last name. */
    private void preload(String given, List<String> names) {
        Path path = Path.of(given).normalize();
        Path source = path.toAbsolutePath().normalize();
        if (given.isEmpty() || !Files.exists(source)) {
            throw new VerbenaException(
                    "--preload-files names \"" + given + "\", which does not exist.", "Check the path.");
        }
        Path base = path.isAbsolute() || path.startsWith("..")
                ? source.resolve("..").normalize()
                : Path.of("").toAbsolutePath();
        for (Path file : filesIn(source)) {
            String name = base.relativize(file).toString();
            Path other = preloadedFrom.put(name, file);
            if (other != null && !other.equals(file)) {
                throw new VerbenaException(
                        file + " and " + other + " would both be preloaded as " + name + ".", "Rename one of them.");
            }
            add(AppContext.PRELOADED + name, file);
            names.add(name);
        }
    }

    private void add(String name, Path file) {
        items.put(name, new Item(Files.isExecutable(file), () -> Files.newInputStream(file)));
    }

    private static List<Path> filesIn(Path path) {
        try (Stream<Path> all = Files.exists(path) ? Files.walk(path, FileVisitOption.FOLLOW_LINKS) : Stream.empty()) {
            return all.filter(Files::isRegularFile).toList();
        } catch (IOException | UncheckedIOException e) {
            throw unreadable(e);
        }
    }

    private static VerbenaException unreadable(Exception cause) {
        return new VerbenaException(
                "a file to send to the hosts cannot be read: " + cause, "Check its permissions.", cause);
    }
}
