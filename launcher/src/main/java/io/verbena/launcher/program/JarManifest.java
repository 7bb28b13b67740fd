package io.verbena.launcher.program;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** What {@code java -jar} would read from a jar. That option ignores the class path, so ranks cannot use it. */
public final class JarManifest {
    private final Path jar;
    private final Attributes attributes;

    public JarManifest(Path jar) {
        this.jar = jar;
        if (!Files.exists(jar)) {
            throw new ProgramException(
                    ProgramException.MISSING,
                    "the jar " + jar + " does not exist.",
                    "Check the path. If the hosts share no file system, add --preload-binary.");
        }
        try (JarFile file = new JarFile(jar.toFile())) {
            Manifest manifest = file.getManifest();
            attributes = manifest == null ? new Attributes() : manifest.getMainAttributes();
        } catch (IOException e) {
            throw new ProgramException(
                    ProgramException.NOT_RUNNABLE,
                    "cannot read the jar " + jar + ": " + e.getMessage(),
                    "Build it again.");
        }
    }

    String mainClass() {
        List<String> name = list("Main-Class");
        if (name.isEmpty()) {
            throw new ProgramException(
                    ProgramException.NOT_RUNNABLE,
                    "the manifest of " + jar + " names no Main-Class.",
                    "Name the class yourself: java -cp " + jar.getFileName() + " CLASS.");
        }
        return name.getFirst();
    }

    /** The options that do what the manifest asks of the module system. */
    public List<String> jvmOptions() {
        List<String> options = new ArrayList<>();
        for (String attribute : List.of("Add-Opens", "Add-Exports")) {
            for (String item : list(attribute)) {
                options.add("--" + attribute.toLowerCase(Locale.ROOT) + "=" + item + "=ALL-UNNAMED");
            }
        }
        return options;
    }

    /** The local files that {@code Class-Path} names. */
    public List<Path> dependencies() {
        List<Path> paths = new ArrayList<>();
        for (String item : list("Class-Path")) {
            if (!item.contains(":")) {
                paths.add(jar.resolveSibling(item.replace("%20", " ")).normalize());
            }
        }
        return paths;
    }

    private List<String> list(String attribute) {
        String value = attributes.getValue(attribute);
        return value == null ? List.of() : ShellWords.split(value, jar + ", " + attribute);
    }
}
