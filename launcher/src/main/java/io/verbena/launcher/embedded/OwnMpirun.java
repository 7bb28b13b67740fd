package io.verbena.launcher.embedded;

import io.verbena.launcher.program.Installation;
import io.verbena.mca.Settings;
import io.verbena.platform.wireup.WireUp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The command that runs the mpirun of the jars that this JVM has loaded, on this JVM's JDK. */
final class OwnMpirun {
    private OwnMpirun() {}

    static ProcessBuilder command() {
        Path launcher = CallingProgram.locationOf(OwnMpirun.class);
        Path home = homeOf(launcher);
        if (home == null) {
            return fromJars(launcher);
        }
        // The script knows the installation's AOT caches, and where other hosts find their daemon.
        ProcessBuilder script = new ProcessBuilder(home + "/bin/mpirun");
        script.environment().put("VERBENA_JAVA_HOME", Installation.jdk());
        if (!launcher.startsWith(home.resolve("lib"))) {
            // A checkout's build would replace the jars that the caller runs from.
            script.environment().put("VERBENA_NO_BUILD", "1");
        }
        return script;
    }

    /** The unpacked tarball or the checkout that a jar belongs to, if its scripts can run on this JDK. */
    private static @Nullable Path homeOf(Path jar) {
        for (String place : List.of("/dist/target/lib/launcher.jar", "/lib/launcher.jar")) {
            String path = jar.toString();
            if (path.endsWith(place)) {
                Path home = Path.of("/", path.substring(0, path.length() - place.length()));
                return Files.exists(home.resolve("bin/common.bash"))
                                && Files.isExecutable(Path.of(Installation.jdk(), "bin/javac"))
                        ? home
                        : null;
            }
        }
        return null;
    }

    /** mpirun finds the components, whose parameters it checks, on the program's path. */
    private static ProcessBuilder fromJars(Path launcher) {
        Set<String> jars = new LinkedHashSet<>(List.of(launcher.toString()));
        for (Class<?> library : List.of(WireUp.class, Settings.class, loggingApi())) {
            jars.add(CallingProgram.locationOf(library).toString());
        }
        return new ProcessBuilder(
                Installation.jdk() + "/bin/java",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Xms16m",
                "-Xlog:disable",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                String.join(":", jars),
                "io.verbena.launcher.Mpirun");
    }

    private static Class<?> loggingApi() {
        try {
            return Class.forName("org.slf4j.Logger", false, Settings.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new LinkageError("slf4j-api, which Verbena needs, is not on the class path", e);
        }
    }
}
