package io.verbena.launcher.program;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a command as a shell does. */
public final class Executables {
    private Executables() {}

    /** Returns the first executable file of that name in a colon-separated list of directories, or null. */
    public static @Nullable Path search(String name, String searchPath, Path directory) {
        for (String entry : name.contains("/") ? new String[] {""} : searchPath.split(":", -1)) {
            Path file = directory.resolve(entry).resolve(name);
            if (Files.isRegularFile(file) && Files.isExecutable(file)) {
                return file;
            }
        }
        return null;
    }

    /** Finds a rank's program: in the directories of {@code --path}, then on its {@code PATH}, then in its working directory. */
    public static Path require(String name, String searchPath, Map<String, String> environment, Path directory) {
        String path = environment.getOrDefault("PATH", "/usr/bin:/bin");
        Path found = search(name, (searchPath.isEmpty() ? "" : searchPath + ":") + path + ":", directory);
        if (found != null) {
            return found;
        }
        if (!name.isEmpty() && Files.exists(directory.resolve(name))) {
            throw new ProgramException(
                    ProgramException.NOT_RUNNABLE,
                    name + " is not an executable file.",
                    "Make it one with chmod +x. To run a class, write java -cp DIRECTORY CLASS.");
        }
        throw new ProgramException(
                ProgramException.MISSING,
                "the program " + name + " is not " + (name.contains("/") ? "there" : "on the PATH, nor in " + directory)
                        + ".",
                "Check its name. To run a class, write java -cp DIRECTORY CLASS.");
    }
}
