package io.verbena.launcher.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Hostfiles, rankfiles and the schedulers' allocations. */
class HostSourcesTest {
    private final Path directory;

    HostSourcesTest(@TempDir Path directory) {
        this.directory = directory;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ada@a slots=2 max_slots=3 port=2222\nb\nb\nc max_slots=1\nd\n",
                "\uFEFFada@a slots=2 max-slots=3 port=2222\r\nb\r\nb\r\nc max_slots=1\r\nd",
                "# ours\n\n\tada@a\tSLOTS = 2  Max_Slots=3\u00A0port=2222 # big\nb\nB\nc slots_max=1 // small\nd \n"
            })
    void aHostfileIsReadHoweverItWasSaved(String text) {
        assertThat(Jobs.placement("--hostfile " + file(text)).hosts())
                .containsExactly(
                        new HostEntry("a", "ada", 2222, 2, 3, false),
                        new HostEntry("b", null, 0, 2, HostEntry.UNLIMITED, false),
                        new HostEntry("c", null, 0, 1, 1, false),
                        new HostEntry("d", null, 0, HostEntry.DETECT, HostEntry.UNLIMITED, false));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --hostfile | a slots=2      | a slots=3                | second time
            --hostfile | a              | b slots=two              | "two"
            --hostfile | a              | b slot=2                 | "slot=2" is not understood
            --hostfile | a              | b:4                      | does not give slots
            --hostfile | a              | b slots=3 max_slots=2    | more than max_slots
            --hostfile | a              | b port=70000             | port must be a number from 1 to 65535
            --hostfile | a              | -oProxyCommand=x         | not a host name
            --hostfile | a              | -l@b                     | not a user name
            --rankfile | rank 0=a       | rank 0=b                 | already placed
            --rankfile | rank 0=a       | rank 1=a slot=x          | not understood
            --rankfile | rank 0=a       | rank 1=a slot=2:0        | no socket 2
            --rankfile | rank 0=a       | rank 1=a slot=1:4        | no core 4
            """)
    void aBadLineIsNamed(String flag, String good, String bad, String message) {
        String file = file(good + "\n" + bad);
        assertThatThrownBy(() -> Jobs.map(flag + " " + file)).hasMessageContainingAll(file + ", line 2", message);
    }

    @Test
    void hostPicksFromAHostfile() {
        String hostfile = "--hostfile " + file("a slots=2\nb slots=2 max_slots=3\n");
        assertThat(Jobs.hosts(Jobs.map(hostfile + " --host b:2"))).isEqualTo("b b");
        assertThatThrownBy(() -> Jobs.map(hostfile + " --host c")).hasMessageContaining("not in the hostfile");
        assertThatThrownBy(() -> Jobs.map("-np 4 --oversubscribe --host b:4 " + hostfile))
                .hasMessageContaining("max_slots");
        assertThatThrownBy(() -> Jobs.map("-N 4 --oversubscribe " + hostfile)).hasMessageContaining("max_slots");
    }

    @Test
    void aNamePicksAnotherOnlyIfBothAreOneMachine() {
        String one = "--hostfile " + file("n1\n");
        assertThat(Jobs.hosts(Jobs.map(one + " --host n1.example.org"))).isEqualTo("n1");
        assertThatThrownBy(() -> Jobs.map(one + " --host n1.2.test")).hasMessageContaining("not in the hostfile");
        assertThat(Jobs.hosts(Jobs.map("--host n1 --hostfile " + file("n1.2.test\nn1.example.org\n"))))
                .isEqualTo("n1.example.org");
        assertThat(Jobs.hosts(Jobs.map("--host x --hostfile " + file("x.a\n")))).isEqualTo("x.a");
        assertThatThrownBy(() -> Jobs.map("--host x --hostfile " + file("x.a\nx.b\n")))
                .hasMessageContaining("not in the hostfile");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--map-by seq --hostfile ", "--map-by seq:file="})
    void theSequentialMapperFollowsTheFileThroughAllAppContexts(String flags) {
        String line = "-np 2 " + flags + file("n3\nn2\nn4\nn2\nn1\nn3\n") + " : -np 2 : -np 2";
        assertThat(Jobs.hosts(Jobs.map(line))).isEqualTo("n3 n2 n4 n2 n1 n3");
        assertThat(hostsIn(Map.of("LSB_JOBID", "1", "LSB_MCPU_HOSTS", "n1 2 n2 2 n3 2 n4 2"), line))
                .isEqualTo("n3 n2 n4 n2 n1 n3");
    }

    @Test
    void emptyHostsAreThoseThatNothingElseNames() {
        Map<String, String> lsf = Map.of("LSB_JOBID", "1", "LSB_MCPU_HOSTS", "a 2 b 2 c 2 d 2");
        assertThat(hostsIn(lsf, "--host +e:1,a : --host +e")).isEqualTo("b b a c c d d");
        assertThat(hostsIn(lsf, "--hostfile " + file("+e:1 slots=1\na\n+e\n"))).isEqualTo("b a a c c d d");
    }

    @Test
    void aRankfileGivesHostsAndCpus() {
        String file = file("rank 2=a slot=1:0-1\r\nRANK 0 = b slot=0,2 # two\r\nrank 1=+n0 slot=1:*\r\nrank 3=b\r\n");
        JobMap map = Jobs.map("--host a:2,b:2 --rankfile " + file);
        assertThat(Jobs.hosts(map)).isEqualTo("b a a b");
        assertThat(Jobs.map("--host a:2,b:2 --map-by rankfile:file=" + file).ranks())
                .isEqualTo(map.ranks());
        assertThat(Jobs.bindings(map)).isEqualTo("0,2,8,10 4-7,12-15 4-5,12-13 -");
        assertThatThrownBy(() -> Jobs.map("-np 5 --host a:9,b:9 -rf " + file))
                .hasMessageContaining("no line for rank 4");
    }

    @Test
    void slurmGivesHostsAndSlots() {
        Map<String, String> slurm = Map.of(
                "SLURM_JOBID", "1",
                "SLURM_NODELIST", "n[09-10,07],r[1-2]g[0],login.site",
                "SLURM_TASKS_PER_NODE", "2(x2),1(x4)",
                "SLURM_JOB_CPUS_PER_NODE", "8(x6)");
        assertThat(hostsIn(slurm, "")).isEqualTo("n09 n09 n10 n10 n07 r1g0 r2g0 login.site");
        assertThat(hostsIn(slurm, "--host n10:2,+n2")).isEqualTo("n10 n10 n07");
        assertThat(hostsIn(slurm, "--hostfile " + file("n10\nn07 slots=9"))).isEqualTo("n10 n10 n07");
        assertThatThrownBy(() -> hostsIn(slurm, "--host n11")).hasMessageContaining("not in the Slurm allocation");
        assertThat(Jobs.placement("", slurm, Map.of("ras_slurm_use_entire_allocation", "1"))
                        .hosts())
                .allMatch(host -> host.slots() == 8);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n[1-2            | 1(x2) | without a ]
            n[1-2]           | 1     | has counts for 1
            n[1-999999999]   | 1     | more than 200000 hosts
            n[1-999]m[1-999] | 1     | more than 200000 hosts
            n1               | 1(x)  | a repeat
            """)
    void aBrokenSlurmAllocationIsRefused(String nodes, String tasks, String message) {
        Map<String, String> slurm = Map.of("SLURM_JOB_ID", "1", "SLURM_NODELIST", nodes, "SLURM_TASKS_PER_NODE", tasks);
        assertThatThrownBy(() -> hostsIn(slurm, "")).hasMessageContaining(message);
    }

    @Test
    void pbsLsfAndGridEngineGiveHostsAndSlots() {
        String slotLines = file("a.site\nb.site\na.site\n");
        String queueLines = file("a.site 2 all.q@a.site UNDEFINED\nb.site 1 all.q@b.site UNDEFINED\n");
        assertThat(List.of(
                        Map.of("PBS_JOBID", "1", "PBS_NODEFILE", slotLines),
                        Map.of("LSB_JOBID", "1", "LSB_DJOB_HOSTFILE", slotLines),
                        Map.of("LSB_JOBID", "1", "LSB_MCPU_HOSTS", "a.site 2 b.site 1 "),
                        Map.of("JOB_ID", "1", "PE_HOSTFILE", queueLines)))
                .allSatisfy(environment -> assertThat(hostsIn(environment, "")).isEqualTo("a.site a.site b.site"));
    }

    @Test
    void anEmptyNodeFileIsNamed() {
        String file = file("");
        assertThatThrownBy(() -> hostsIn(Map.of("PBS_JOBID", "1", "PBS_NODEFILE", file), ""))
                .hasMessageContainingAll("no host", file);
    }

    private static String hostsIn(Map<String, String> environment, String flags) {
        return Jobs.hosts(Jobs.placement(flags, environment, Map.of()).map(host -> Jobs.TWO_SOCKETS));
    }

    private String file(String text) {
        try {
            return Files.writeString(Files.createTempFile(directory, "hosts", ""), text)
                    .toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
