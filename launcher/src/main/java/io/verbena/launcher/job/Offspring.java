package io.verbena.launcher.job;

import io.verbena.launcher.cli.Request;
import io.verbena.launcher.link.Program;
import io.verbena.launcher.program.Executables;
import io.verbena.launcher.program.JavaCommand;
import io.verbena.mca.VerbenaException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Works out what a spawned job inherits from the rank that asked for it. */
final class Offspring {
    private Offspring() {}

    /** Gives a part its parent's variables and, unless it names its own, the parent's working directory. */
    static Request.App inherit(Request.App app, Program parent) {
        Program own = app.program();
        Program home = own.directoryRequired() ? own : parent;
        return new Request.App(
                app.placement(),
                new Program(
                        own.words(),
                        home.directory(),
                        home.directoryRequired(),
                        own.searchPath(),
                        own.environmentOver(parent.environment()),
                        own.preloaded()),
                app.shipped(),
                app.preloadFiles());
    }

    /** Looks for a program that is to run on this host, so that its absence is the spawn's error and not the job's end. */
    static void checkExists(Program program, Map<String, String> environment) {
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
     * Gives a {@code java} command that names a class and no class path that of its parent, shipped files included.
     *
     * @param asked the part as the rank gave it
     * @param child its program as {@link Cargo} returned it, in which {@code CLASSPATH} has become an option
     */
    static Program withClassPath(Request.App asked, Program child, Program parent, Map<String, String> environment) {
        if (asked.shipped() || !JavaCommand.isJava(child.words()) || !JavaCommand.isJava(parent.words())) {
            return child;
        }
        JavaCommand java = JavaCommand.parse(asked.program().words(), Path.of(child.directory()));
        if (java.form() != JavaCommand.Form.CLASS || java.classPath() != null) {
            return child;
        }
        StringJoiner classPath = new StringJoiner(":");
        for (String entry : JavaCommand.parse(parent.words(), Path.of(parent.directory()))
                .applicationPath(environment)
                .split(":", -1)) {
            classPath.add(
                    entry.startsWith("/") || entry.startsWith(Program.SHIPPED)
                            ? entry
                            : parent.directory() + "/" + entry);
        }
        List<String> words = new JavaCommand(
                        java.java(), java.options(), classPath.toString(), java.form(), java.target(), java.arguments())
                .words();
        return new Program(
                words,
                child.directory(),
                child.directoryRequired(),
                child.searchPath(),
                child.environment(),
                child.preloaded());
    }
}
