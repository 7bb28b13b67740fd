package io.verbena.launcher.embedded;

import io.verbena.launcher.program.JarManifest;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The options of this JVM that its ranks get too: those that say what the program means or needs. Agents, logs and
 * recordings would clash over a port or a file, and a build tool's tuning of its own JVM would slow the ranks.
 */
final class InheritedOptions {
    private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use(Serial|Parallel|G1|Z|Shenandoah)GC");

    private static final Pattern WANTED = Pattern.compile(
            "-D|-Xmx|-Xss|-XX:(MaxHeapSize|MaxDirectMemorySize)=|-(ea|da|esa|dsa|(en|dis)able(system)?assertions)\\b"
                    + "|--(enable-(preview|native-access)|add-(opens|exports|reads|modules)|patch-module)|"
                    + COLLECTOR);

    /** What the JDK's launcher and ours set anew for each JVM, and the management agent's port. */
    private static final Pattern UNWANTED = Pattern.compile(
            "-D(java\\.class\\.path|java\\.security\\.manager|sun\\.java\\.|jdk\\.(module|launcher|internal)\\.|com\\.sun\\.management\\."
                    + "|verbena\\.(home|libraryJars|hot))"
                    + "|--add-modules=(ALL-DEFAULT|jdk\\.jfr|io\\.verbena\\.mpi)$"
                    + "|--enable-native-access=(io\\.verbena\\.platform,.*)?(ALL-UNNAMED)?$"
                    + "|--add-exports=java\\.base/jdk\\.internal\\.(misc|access|foreign(\\.abi)?)=(ALL-UNNAMED|io\\.verbena\\.platform)$");

    private InheritedOptions() {}

    /** Returns them, followed by those that the user asks for, which win. */
    static List<String> before(List<String> asked) {
        List<String> given =
                new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        String command = System.getProperty("sun.java.command", "");
        // Maven takes -D among its arguments, and sets the property itself.
        Pattern.compile("(?:^| )-D ?([^= ]+)")
                .matcher(command)
                .results()
                .map(match -> match.group(1))
                .filter(name -> System.getProperty(name) != null)
                .forEach(name -> given.add("-D" + name + "=" + System.getProperty(name)));
        String jar = System.getProperty("java.class.path", "");
        if (jar.endsWith(".jar") && command.startsWith(jar) && Files.isRegularFile(Path.of(jar))) {
            given.addAll(new JarManifest(Path.of(jar)).jvmOptions());
        }
        // A JVM that is given two collectors does not start.
        boolean ownCollector = asked.stream().anyMatch(option -> option.matches("-XX:\\+Use\\w+GC"));
        List<String> options = new ArrayList<>();
        for (String option : given) {
            if (WANTED.matcher(option).lookingAt()
                    && !UNWANTED.matcher(option).lookingAt()
                    && !(ownCollector && COLLECTOR.matcher(option).matches())) {
                options.add(option);
            }
        }
        options.addAll(asked);
        return options;
    }
}
