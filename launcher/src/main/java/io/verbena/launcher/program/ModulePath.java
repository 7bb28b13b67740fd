package io.verbena.launcher.program;

import java.lang.module.FindException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The module path of a {@code java} command. If a module on it requires one of ours, the library goes there too. */
public final class ModulePath {
    private static final String OPTION = "--module-path=";

    private ModulePath() {}

    /** As the user gave it, or null. */
    public static @Nullable String of(JavaCommand java) {
        for (String option : java.options().reversed()) {
            if (option.startsWith(OPTION)) {
                return option.substring(OPTION.length());
            }
        }
        return null;
    }

    /** Returns the command with another module path. */
    public static JavaCommand replace(JavaCommand java, String path) {
        List<String> options = new ArrayList<>(java.options());
        options.removeIf(option -> option.startsWith(OPTION));
        options.add(OPTION + path);
        return java.withOptions(options);
    }

    /** The jars or folders of the modules that require one of ours. */
    public static List<Path> usersOfLibrary(JavaCommand java, Path directory) {
        return users(java, directory, null);
    }

    private static boolean holds(JavaCommand java, Path directory, String name) {
        return modules(java, directory).stream()
                .anyMatch(module -> module.descriptor().name().equals(name));
    }

    /** Those that require an API or, with null, any module of ours. */
    private static List<Path> users(JavaCommand java, Path directory, @Nullable Api api) {
        List<Path> users = new ArrayList<>();
        for (ModuleReference module : modules(java, directory)) {
            if (requires(module.descriptor(), api)) {
                users.add(Path.of(module.location().orElseThrow()));
            }
        }
        return users;
    }

    private static Set<ModuleReference> modules(JavaCommand java, Path directory) {
        String path = of(java);
        if (path == null) {
            return Set.of();
        }
        try {
            return ModuleFinder.of(ClassPathEntries.expand(path, directory).toArray(new Path[0]))
                    .findAll();
        } catch (FindException e) {
            throw new ProgramException(
                    ProgramException.NOT_RUNNABLE,
                    "the module path " + path + " cannot be read: " + e.getMessage()
                            + (e.getCause() == null ? "" : " (" + e.getCause().getMessage() + ")"),
                    "Mend that module, or take it off the path.");
        }
    }

    /** Whether a module on the path requires an API. */
    static boolean requires(JavaCommand java, Path directory, Api api) {
        return !users(java, directory, api).isEmpty();
    }

    /** Returns the command with the library on its module path, or null if the class path is the place for that. */
    static @Nullable JavaCommand withLibrary(JavaCommand java, Path directory, Api api) {
        // With no installation to add the library from, the path must hold it.
        if (Installation.ownJars(api).isEmpty()
                ? !holds(java, directory, api.module())
                : usersOfLibrary(java, directory).isEmpty()) {
            return null;
        }
        List<String> options = new ArrayList<>(java.options());
        options.add("--add-modules=" + api.module());
        return replace(java.withOptions(options), Installation.around(Objects.requireNonNull(of(java)), api));
    }

    private static boolean requires(ModuleDescriptor module, @Nullable Api api) {
        for (ModuleDescriptor.Requires required : module.requires()) {
            if (api == null
                    ? required.name().startsWith("io.verbena.")
                    : required.name().equals(api.module())) {
                return true;
            }
        }
        return false;
    }
}
