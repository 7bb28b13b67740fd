package io.verbena.system.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;

/** The checkout, and what a test needs of the machine. */
public final class Testbed {
    public static final Path ROOT =
            Path.of(System.getProperty("verbena.root", "..")).toAbsolutePath().normalize();

    private Testbed() {}

    /** Unless the condition holds, fails the test where test beds are required, and otherwise skips it. */
    public static void require(boolean present, String whatIsMissing) {
        if (!present && Boolean.getBoolean("verbena.testbed.required")) {
            throw new AssertionError("The test bed is incomplete: " + whatIsMissing);
        }
        Assumptions.assumeTrue(present, whatIsMissing);
    }

    /** Requires programs on the PATH or in /usr/sbin. */
    public static void requirePrograms(String... names) {
        String[] directories = (System.getenv("PATH") + ":/usr/sbin:/sbin").split(":", -1);
        for (String name : names) {
            require(
                    Arrays.stream(directories).anyMatch(directory -> Files.isExecutable(Path.of(directory, name))),
                    name + " is not installed");
        }
    }

    public static void requireRoot() {
        require(System.getProperty("user.name").equals("root"), "this test bed needs root");
    }

    /** The path of a command in {@code bin/}. */
    public static String bin(String command) {
        return ROOT.resolve("bin").resolve(command).toString();
    }

    /** The variables for every command under test: it runs the jars as they are, and UCX stays on loopback. */
    static Map<String, String> environment() {
        return Map.of("VERBENA_NO_BUILD", "1", "UCX_NET_DEVICES", "lo");
    }
}
