package io.verbena.junit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * What JUnit's JVM tells the ranks to do next. Commands are numbered files in a directory, since a job may have no
 * standard input, and a test may want that for itself.
 *
 * @param test a test's key, {@link #END_OF_CLASS} or {@link #QUIT}
 */
record TestCommand(String className, String test) {
    static final String END_OF_CLASS = "end";
    static final String QUIT = "quit";

    /** While a file of this name exists, ranks report where they are. */
    static final String SHOW_STACKS = "stacks";

    /** A test's unique id, less the number of the launch, which differs between JUnit's JVM and the ranks. */
    static String keyOf(String uniqueId) {
        return uniqueId.replaceAll("/\\[class-template-invocation:#\\d+]", "");
    }

    void write(Path directory, int number) throws IOException {
        Path draft = Files.writeString(directory.resolve("draft"), className + "\n" + test);
        Files.move(draft, directory.resolve(Integer.toString(number)), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Waits for a command, ever more patiently. */
    static TestCommand await(Path directory, int number) {
        Path file = directory.resolve(Integer.toString(number));
        long start = System.nanoTime();
        while (!Files.exists(file)) {
            Thread.interrupted();
            LockSupport.parkNanos(Math.clamp((System.nanoTime() - start) / 8, 500_000, 250_000_000));
        }
        try {
            List<String> lines = Files.readAllLines(file);
            return new TestCommand(lines.get(0), lines.get(1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
