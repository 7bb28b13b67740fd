package io.verbena.launcher.job;

import io.verbena.launcher.cli.JobRequest;
import io.verbena.launcher.link.AppContext;
import io.verbena.launcher.program.Executables;
import io.verbena.launcher.program.JavaCommand;
import io.verbena.launcher.program.ModulePath;
import io.verbena.mca.VerbenaException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Works out what a spawned job inherits from the rank that asked for it. */
final class SpawnInheritance {
    private SpawnInheritance() {}

    /** Gives an app context its parent's variables and, unless it names its own, the parent's working directory. */
    static JobRequest.App inherit(JobRequest.App app, AppContext parent) {
        AppContext own = app.program();
        AppContext home = own.start() == AppContext.Start.THERE ? own : parent;
        return new JobRequest.App(
                app.placement(),
                new AppContext(
                        own.words(),
                        home.directory(),
                        home.start(),
                        own.searchPath(),
                        own.environmentOver(parent.environment()),
                        Stream.concat(parent.edits().stream(), own.edits().stream())
                                .toList(),
                        own.preloaded()),
                app.preloadBinary(),
                app.preloadFiles());
    }

    /** Looks for a program that is to run on this host, so that its absence is the spawn's error and not the job's end. */
    static void checkExists(AppContext program, Map<String, String> environment) {
        Path directory = Path.of(program.directory());
        if (!Files.isDirectory(directory)) {
            throw new VerbenaException(
                    "the working directory " + directory + " does not exist.", "Check the hint wdir.");
        }
        if (!JavaCommand.isJava(program.words())) {
            Executables.require(
                    program.words().getFirst(), program.searchPath(), program.environmentOver(environment), directory);
        }
    }

    /**
     * Gives a {@code java} command that names a class or a module, and no path for it, its parent's path.
     *
     * @param asked the app context as the rank gave it
     * @param child its program as {@link Preloader} returned it, in which {@code CLASSPATH} has become an option
     */
    static AppContext withClassPath(
            JobRequest.App asked, AppContext child, AppContext parent, Map<String, String> environment) {
        if (asked.preloadBinary() || !JavaCommand.isJava(child.words()) || !JavaCommand.isJava(parent.words())) {
            return child;
        }
        JavaCommand java = JavaCommand.parse(asked.program().words(), Path.of(child.directory()));
        JavaCommand inherited = JavaCommand.parse(parent.words(), Path.of(parent.directory()));
        String modulePath = ModulePath.of(inherited);
        if (java.form() == JavaCommand.Form.OTHER && modulePath != null && ModulePath.of(java) == null) {
            java = ModulePath.replace(java, absolute(modulePath, parent));
        } else if (java.form() != JavaCommand.Form.CLASS || java.classPath() != null) {
            return child;
        } else {
            java = java.withClassPath(absolute(inherited.applicationPath(environment), parent));
        }
        return child.withWords(java.words());
    }

    private static String absolute(String path, AppContext parent) {
        StringJoiner entries = new StringJoiner(":");
        for (String entry : path.split(":", -1)) {
            entries.add(
                    entry.startsWith("/") || entry.startsWith(AppContext.PRELOAD_ROOT)
                            ? entry
                            : parent.directory() + "/" + entry);
        }
        return entries.toString();
    }
}
