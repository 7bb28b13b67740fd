package io.verbena.platform.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.mca.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SysfsTest {
    private final Path root;
    private final Sysfs kernel;

    /** Two sockets of two cores, numbered alternately as some firmware does. CPUs k and k + 4 share a core. */
    SysfsTest(@TempDir Path root) throws IOException {
        this.root = root;
        kernel = new Sysfs(root.resolve("sys"), root.resolve("proc"), false);
        write("sys/devices/system/cpu/online", "0-7");
        write("sys/devices/system/node/online", "0-2");
        write("sys/devices/system/node/node2/cpulist", "");
        for (int cpu = 0; cpu < 8; cpu++) {
            String socket = cpu % 2 == 0 ? "0,2,4,6" : "1,3,5,7";
            String directory = "sys/devices/system/cpu/cpu" + cpu;
            write(directory + "/topology/physical_package_id", "" + cpu % 2);
            write(directory + "/topology/core_siblings_list", socket);
            write(directory + "/topology/thread_siblings_list", cpu % 4 + "," + (cpu % 4 + 4));
            write(directory + "/cache/index0/level", "3");
            write(directory + "/cache/index0/shared_cpu_list", socket);
            write("sys/devices/system/node/node" + cpu % 2 + "/cpulist", socket);
        }
        write("proc/self/status", "Cpus_allowed_list:\t0-63");
        write("proc/meminfo", "MemTotal:       1048576 kB");
    }

    @Test
    void objectsAreNumberedSocketBySocket() {
        Topology topology = kernel.usableTopology();
        assertThat(topology.objects(Level.CORE)).hasToString("[0,4, 2,6, 1,5, 3,7]");
        assertThat(topology.objects(Level.SOCKET))
                .hasToString("[0,2,4,6, 1,3,5,7]")
                .isEqualTo(topology.objects(Level.NUMA))
                .isEqualTo(topology.objects(Level.L3CACHE));
        assertThat(topology.objects(Level.L2CACHE)).isEmpty();
        assertThat(Topology.decode(topology.encode())).isEqualTo(topology);
        assertThat(kernel.affinity().socket()).isEqualTo(Affinity.SEVERAL);
        assertThat(kernel.memoryLimit()).isEqualTo(1L << 30);
    }

    @Test
    void aVersion2CgroupAndThoseAboveItSetLimits() throws IOException {
        write("proc/self/cgroup", "0::/job/step");
        write("sys/fs/cgroup/job/cpuset.cpus.effective", "1-2,5");
        write("sys/fs/cgroup/job/memory.max", "5000");
        write("sys/fs/cgroup/job/step/memory.max", "max");
        assertThat(kernel.usableTopology().objects(Level.CORE)).hasToString("[2, 1,5]");
        assertThat(kernel.memoryLimit()).isEqualTo(5000);
    }

    @Test
    void aVersion1CgroupSetsLimitsInAContainerThatSeesOnlyItsOwn() throws IOException {
        write("proc/self/cgroup", "4:memory:/docker/1\n3:cpuset:/docker/1\n0::/");
        write("sys/fs/cgroup/cpuset/cpuset.effective_cpus", "3");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000");
        assertThat(kernel.usableTopology().cpus()).isEqualTo(CpuSet.of(3));
        assertThat(kernel.memoryLimit()).isEqualTo(7000);
    }

    @Test
    void aBoundProcessKnowsItsSocketAndOffersOnlyItsOwnCpus() throws IOException {
        write("proc/self/status", "Cpus_allowed_list:\t1,3");
        assertThat(kernel.affinity()).isEqualTo(new Affinity(CpuSet.of(1, 3), 1, 1));
        assertThat(kernel.usableTopology().cpus()).isEqualTo(CpuSet.of(1, 3));
        assertThat(kernel.hostTopology().draw(CpuSet.of(1, 3))).isEqualTo("[../..][B./B.]");
    }

    @Test
    void thisHostHasTheCpusThatTheJvmSees() {
        assertThat(Topology.discover(Settings.of(Map.of())).cpus().size())
                .isGreaterThanOrEqualTo(Runtime.getRuntime().availableProcessors());
    }

    private void write(String file, String text) throws IOException {
        Path path = root.resolve(file);
        Files.createDirectories(path.getParent());
        Files.writeString(path, text + "\n");
    }
}
