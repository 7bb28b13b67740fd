package io.verbena.btl.openib.binding;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.btl.openib.verbs.PortInfo;
import io.verbena.btl.openib.verbs.VerbsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Asks the real OpenSM, on a fabric that ibsim simulates. Its policy gives the paths to two hosts levels of their own. */
class PathRecordQueryTest {
    private static final String FABRIC = """
            Hca 1 "manager"
            [1] "switch"[1]

            Hca 1 "three"
            [1] "switch"[2]

            Hca 1 "six"
            [1] "switch"[3]

            Switch 8 "switch"
            [1] "manager"[1]
            [2] "three"[1]
            [3] "six"[1]
            """;

    private static final String POLICY = """
            qos-ulps
            default : 0
            any, target-port-guid 0x100003 : 3
            any, target-port-guid 0x100005 : 6
            end-qos-ulps
            """;

    /** Runs on the manager's host, and takes the LIDs of the three hosts. */
    static final class Asker {
        public static void main(String[] arguments) {
            int[] lids = Arrays.stream(arguments).mapToInt(Integer::parseInt).toArray();
            ask("three", lids[0], lids[0], lids[1], 0);
            ask("six by its last LID", lids[0], lids[0] + 1, lids[2] + 3, 0xffff);
            ask("nobody", lids[0], lids[0], 999, 0);
            ask("no manager", lids[1], lids[0], lids[2], 0);
        }

        private static void ask(String label, int manager, int source, int destination, int pkey) {
            PortInfo port = new PortInfo(
                    "ibsim0",
                    1,
                    "ACTIVE",
                    2048,
                    0,
                    0,
                    false,
                    new PortInfo.Lids(source, 2, manager, 0),
                    List.of(),
                    List.of(),
                    List.of());
            try {
                System.out.println(label + ": "
                        + new NativeVerbs()
                                .queryServiceLevel(
                                        port, source, destination, pkey, label.equals("no manager") ? 300 : 60_000));
            } catch (VerbsException e) {
                System.out.println(label + ": " + e.what());
            }
        }
    }

    @Test
    void getsTheLevelOfEachPathOrSaysWhyNot(@TempDir Path folder) throws Exception {
        Tools.require("/usr/bin/ibsim", "/usr/sbin/opensm", "/usr/sbin/ibnetdiscover");
        Files.writeString(folder.resolve("fabric"), FABRIC);
        Files.writeString(folder.resolve("policy"), POLICY);
        String script = """
                ibnetdiscover -p >ports
                lid() { awk -v name="'$1'" '$1 == "CA" && index($0, name) { print $2 }' ports; }
                exec "$@" $(lid manager) $(lid three) $(lid six)
                """;
        List<String> onFabric = List.of(
                System.getProperty("verbena.root") + "/testbed/simulated-fabric",
                "fabric",
                "--lmc 2 --qos --qos_policy_file " + folder.resolve("policy"),
                "sh",
                "-ec",
                script,
                "sh");
        List<String> lines = runJava(folder, onFabric, Asker.class.getName());
        assertThat(lines)
                .contains("three: 3", "six by its last LID: 6")
                .anyMatch(line -> line.startsWith("nobody: the subnet administrator knows no such path"))
                .anyMatch(line -> line.matches("no manager: .* gave no answer in 300 ms"));
    }

    private static List<String> runJava(Path folder, List<String> wrapper, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(List.of(
                System.getProperty("java.home") + "/bin/java",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(arguments));
        return Tools.run(folder, command.toArray(String[]::new));
    }

    /** Makes the first call into each of two libraries. */
    static final class Loader {
        public static void main(String[] arguments) {
            Asker.ask("path", 1, 1, 2, 0);
            try {
                new NativeVerbs().deviceNames();
            } catch (VerbsException e) {
                System.out.println("devices: " + e.what());
            }
        }
    }

    @Test
    void namesALibraryThatCannotBeLoaded(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("libibumad.so.3"), "no library");
        Files.writeString(folder.resolve("libibverbs.so.1"), "no library");
        List<String> lines = runJava(folder, List.of("env", "LD_LIBRARY_PATH=" + folder), Loader.class.getName());
        assertThat(lines)
                .anyMatch(line -> line.startsWith("path: libibumad.so.3 cannot be loaded"))
                .anyMatch(line -> line.startsWith("devices: libibverbs.so.1 cannot be loaded"));
    }
}
