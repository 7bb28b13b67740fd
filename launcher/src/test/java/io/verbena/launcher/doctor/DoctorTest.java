package io.verbena.launcher.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.mca.SettingsLoader;
import io.verbena.mca.catalog.Catalog;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The HCAs here are folders laid out as the kernel's. */
class DoctorTest {
    @TempDir
    Path folder;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(folder.resolve(file).getParent());
        Files.writeString(folder.resolve(file), text + "\n");
    }

    private HostReport host(String name, String memlock, String prefix, String... states) throws IOException {
        write(name + "/proc/self/limits", "Max locked memory         " + memlock + "   unlimited   bytes");
        write(name + "/dev/infiniband/uverbs0", "");
        for (int i = 0; i < states.length; i++) {
            String port = name + "/sys/class/infiniband/mlx5_0/ports/" + (i + 1);
            write(port + "/state", states[i]);
            write(port + "/phys_state", "2: Polling");
            write(port + "/link_layer", "InfiniBand");
            write(port + "/rate", "100 Gb/sec (4X EDR)");
            write(port + "/gids/0", prefix + ":0000:0000:0000:0002:c903:0001:0001");
        }
        HostReport report = new HostReport(name);
        new RdmaCheck(folder.resolve(name), report).run();
        return report;
    }

    private static String report(HostReport... reports) {
        StringWriter text = new StringWriter();
        new DoctorReport(Stream.of(reports)
                        .map(report -> HostReport.decode(report.encode()))
                        .toList())
                .print(new PrintWriter(text));
        return text.toString();
    }

    @Test
    void healthyHostsHaveNothingToMend() throws IOException {
        assertThat(report(host("a", "unlimited", "fe80", "4: ACTIVE"), host("b", "unlimited", "fe80", "4: ACTIVE")))
                .contains("Alike on a, b", "mlx5_0:1 ACTIVE", "Nothing is amiss");
        assertThat(report(host("plain", "65536", "")))
                .contains("memlock: 64 KiB", "HCA ports: none", "Nothing is amiss");
    }

    @Test
    void eachFaultAndDifferenceComesWithItsCure() throws IOException {
        HostReport a = host("a", "65536", "fe80", "4: ACTIVE", "4: ACTIVE");
        HostReport b = host("b", "65536", "fec0", "4: ACTIVE", "1: DOWN");
        HostReport c = host("c", "unlimited", "fe80", "2: INIT", "2: INIT");
        a.addresses.put("172.17.0.1", "docker0");
        c.addresses.put("172.17.0.1", "docker0");
        String report = report(a, b, c);
        assertThat(report)
                .contains(
                        "Hosts differ in memlock:\n  a, b: 64 KiB\n  c: unlimited",
                        "Hosts differ in Subnet prefixes:\n  a: fe80:0000:0000:0000\n  b: fec0:0000:0000:0000\n  c: none",
                        "Warning on a, b: Locked memory is limited to 64 KiB",
                        "Warning on a: Several ports have the factory subnet prefix",
                        "Warning on b: The port mlx5_0:2 is DOWN (Polling)",
                        "Start a subnet manager",
                        "Warning on a, c: Each has the address 172.17.0.1 (docker0)");
        assertThat(Arrays.stream(report.split("\n\n", -1)).skip(1))
                .allMatch(paragraph -> paragraph.contains("\n  Fix:   "));
    }

    private HostReport examine(String parameterFile) throws IOException {
        write(".openmpi/mca-params.conf", parameterFile);
        HostReport report = new HostReport("here");
        new HostCheck(Catalog.load(), report)
                .run(new SettingsLoader(Map.of("HOME", folder.toString()), new Properties()));
        return report;
    }

    @Test
    void faultySettingsAreFindingsAndTheExamGoesOn() throws IOException {
        HostReport bad = examine("btl_sm_eager_limit = lots");
        assertThat(new DoctorReport(List.of(bad)).isFatal()).isTrue();
        assertThat(report(bad)).contains("Error on here", "mca-params.conf:1", "JDK: 25", "btl sm: available");

        HostReport odd =
                examine("btl = self,sm\nbtl_tcp_if_inclde = lo\nbtl_sm_backing_directory = " + folder + "/absent");
        assertThat(report(odd))
                .contains("set btl: \"self,sm\"", "btl tcp: excluded", "btl_tcp_if_include", "cannot share memory");
    }
}
