package io.verbena.system.harness;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A command to run as a user would. Each method but the last two changes this object and returns it. */
public final class Command {
    private final ProcessBuilder builder = new ProcessBuilder(new ArrayList<>());
    private String input = "";
    private Duration limit = Duration.ofMinutes(2);

    private Command() {
        builder.environment().putAll(Testbed.environment());
    }

    public static Command of(String... words) {
        return new Command().with(words);
    }

    /** A command in {@code bin/}. */
    public static Command bin(String name, String... arguments) {
        return of(Testbed.bin(name)).with(arguments);
    }

    public static Command mpirun(String... arguments) {
        return bin("mpirun", arguments);
    }

    public Command with(String... words) {
        builder.command().addAll(List.of(words));
        return this;
    }

    /** Appends {@code java -cp ... CLASS ARGUMENTS}, for a main class among the tests. */
    public Command java(Class<?> main, String... arguments) {
        return with("java", "-cp", System.getProperty("java.class.path"), main.getName())
                .with(arguments);
    }

    /** Sets a variable, or removes it for null. */
    public Command env(String name, @Nullable String value) {
        builder.environment().compute(name, (_, _) -> value);
        return this;
    }

    public Command in(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    public Command input(String text) {
        input = text;
        return this;
    }

    /** Sets how long each wait may take before the test fails. The default is two minutes. */
    public Command limit(Duration duration) {
        limit = duration;
        return this;
    }

    /** Starts it. Close the result, which ends the process if it still runs. */
    public Running start() {
        return new Running(builder, input, limit);
    }

    public Result run() {
        try (Running running = start()) {
            return running.await();
        }
    }
}
