package io.verbena.btl.openib.select;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.platform.topology.CpuSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumaDistancesTest {
    @TempDir
    Path sysfs;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(sysfs.resolve(file).getParent());
        Files.writeString(sysfs.resolve(file), text + "\n");
    }

    /** Node 3 has no HCA, and is nearer to node 1 than to node 0. */
    @ParameterizedTest
    @CsvSource({
        "0, 0 0 1, a b",
        "4-7, 0 0 1, c",
        "9, 0 0 1, c",
        "0-11, 0 0 1, a b c",
        "3-4, 0 0 1, a b c",
        "0, -1 -1 -1, a b c",
        "4, -1 0 -1, b"
    })
    void keepsTheHcasNearestToABoundRank(String cpus, String nodesOfHcas, String nearest) throws IOException {
        write("devices/system/node/online", "0-1,3");
        write("devices/system/node/node0/cpulist", "0-3");
        write("devices/system/node/node0/distance", "10 20 30");
        write("devices/system/node/node1/cpulist", "4-7");
        write("devices/system/node/node1/distance", "20 10 20");
        write("devices/system/node/node3/cpulist", "8-11");
        write("devices/system/node/node3/distance", "30 20 10");
        List<String> hcas = List.of("a", "b", "c");
        for (int index = 0; index < hcas.size(); index++) {
            write(
                    "class/infiniband/" + hcas.get(index) + "/device/numa_node",
                    nodesOfHcas.split(" ", -1)[index]);
        }
        assertThat(NumaDistances.nearest(sysfs, CpuSet.parse(cpus), hcas)).containsExactly(nearest.split(" "));
    }
}
