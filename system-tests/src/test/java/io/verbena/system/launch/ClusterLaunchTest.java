package io.verbena.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.fault.Casualties;
import io.verbena.system.harness.Cluster;
import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Running;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs on four hosts, over real ssh and real Slurm. */
class ClusterLaunchTest {
    private static final String DAEMON = "DaemonMain";

    @AutoClose
    static Cluster cluster;

    @TempDir
    Path directory;

    @TempDir
    Path temporary;

    @BeforeAll
    static void startCluster() {
        cluster = new Cluster(true);
    }

    private Command onFirstHost(String... words) {
        return cluster.onFirstHost(directory, words).env("OMPI_MCA_orte_tmpdir_base", temporary.toString());
    }

    private Command mpirun(String... arguments) {
        return onFirstHost(Testbed.bin("mpirun")).with(arguments);
    }

    private Command script(String text) throws IOException {
        Files.writeString(directory.resolve("script"), text);
        return onFirstHost("sh", "-e", "script").env("MPIRUN", Testbed.bin("mpirun"));
    }

    private String executable(String name, String text) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + text + "\n").toFile().setExecutable(true);
        return file.toString();
    }

    @ParameterizedTest
    @CsvSource({"'n1,n2', -Xmx1g, true", "'n1,n2', -Xmx40g, false", "n1:2, -Xmx1g, false"})
    void onlyAJobOnSeveralHostsStartsFromTheCacheThatHoldsTcp(String hosts, String heap, boolean cached) {
        Result result = mpirun("--host", hosts, "--mca", "btl", "self,tcp", "java", heap, "-Xlog:class+load")
                .with("-cp", System.getProperty("java.class.path"), Probe.class.getName(), "ring")
                .run();
        assertThat(result.assertHealthy().outLines())
                .filteredOn(line -> line.contains("TcpConnector source: "))
                .isNotEmpty()
                .allMatch(line -> line.contains("shared objects file") == cached);
    }

    @Test
    void namesAreOneHostOnlyIfTheyAreOneMachine() throws IOException {
        String agent =
                executable("agent", "host=$1; shift; case $host in n1.2.test) host=n3;; esac; exec ssh $host \"$@\"");
        Result result = mpirun(
                        "--host", "n1,n1.2.test,n2,10.77.0.2", "--mca", "plm_ssh_agent", agent, "--report-transports")
                .java(Probe.class, "ring")
                .run();
        assertThat(result.assertHealthy().outLines())
                .contains(
                        "rank 0 on n1 got 3 []",
                        "rank 1 on n3 got 0 []",
                        "rank 2 on n2 got 1 []",
                        "rank 3 on n2 got 2 []",
                        "rank 3 host n2 pml ob1 btl self,sm,tcp");
    }

    @Test
    void otherHostsGetVariablesByPatternOrAll() {
        for (String flags : List.of("-x MY_*", "--fwd-environment")) {
            assertThat(mpirun(flags.split(" ", -1))
                            .with("--host", "n2", "sh", "-c", "echo $MY_A $MY_B")
                            .env("MY_A", "1")
                            .env("MY_B", "2")
                            .run()
                            .assertHealthy()
                            .out())
                    .isEqualTo("1 2\n");
        }
    }

    @Test
    void runsAcrossATreeOfDaemons() {
        Result result = mpirun("--host", "n2:2,n3,n4", "--mca", "routed_radix", "1", "--report-transports")
                .java(Probe.class, "ring")
                .run();
        assertThat(result.assertHealthy().outLines())
                .contains(
                        "rank 0 on n2 got 3 []",
                        "rank 1 on n2 got 0 []",
                        "rank 2 on n3 got 1 []",
                        "rank 3 on n4 got 2 []",
                        "rank 0 host n2 pml ob1 btl self,sm,tcp");
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void textArrivesExactlyDespiteABannerAndTheCLocale() throws IOException {
        String agent = executable(
                "agent",
                "host=$1; shift; exec ssh $host \"printf 'Welcome\\n@verbena x'; echo noise >&2; PATH=/bin; $*\"");
        Result result = script("""
                odd='é $(id) `id` "q" '\\''s; \\ *'
                mkdir "$odd"; export E="$odd
                2" OMPI_THING=kept LOCAL=left
                echo typed | "$MPIRUN" --host n2 --mca plm_rsh_agent "$AGENT" -x E --wdir "$odd" --mca btl self,tcp \\
                    sh -c 'printf "%s|" "$1" "$2" "$E" "${PWD##*/}" "$OMPI_THING" "$LOCAL" "$OMPI_MCA_btl" $(hostname) $(cat)' sh "$odd" ""
                rmdir "$odd"
                """).env("AGENT", agent).env("LC_ALL", "C").run();
        String odd = "é $(id) `id` \"q\" 's; \\ *";
        assertThat(result.assertHealthy().out())
                .isEqualTo(String.join("|", odd, "", odd + "\n2", odd, "kept", "", "self,tcp", "n2", "typed", ""));
    }

    @Test
    void shipsClassesAndFilesToHostsThatLackThem() throws IOException {
        Files.writeString(directory.resolve("Read.java"), """
                class Read { public static void main(String[] a) throws Exception {
                    System.out.print(java.nio.file.Files.readString(java.nio.file.Path.of("data/in.txt"))); } }
                """);
        Result result = script("""
                mkdir -p /run/only-here/data; cp Read.java /run/only-here; cd /run/only-here; echo cargo >data/in.txt
                "${MPIRUN}" --host n2 --wdir /dev/shm --preload-files data Read.java
                "${MPIRUN%/*}/mpijavac" -d classes Read.java
                "$MPIRUN" --host n2,n3 --wdir /dev/shm --preload-files data/in.txt --preload-binary java -cp /run/only-here/classes Read
                ssh n2 ls -A /dev/shm
                "$MPIRUN" --host n3 java -cp classes Read
                """).run();
        assertThat(result.outLines()).containsExactly("cargo", "cargo", "cargo");
        result.assertFailed(1, "Could not find or load main class Read", "rank 0 on host n3");
    }

    @Test
    void startsDaemonsBySrunInAnAllocation() {
        cluster.awaitIdle();
        Result result = onFirstHost(
                        "salloc",
                        "--quiet",
                        "--nodes=2",
                        "--ntasks-per-node=2",
                        Testbed.bin("mpirun"),
                        "--mca",
                        "plm_rsh_agent",
                        "false")
                .java(Probe.class, "ring")
                .run();
        assertThat(result.assertHealthy().outLines())
                .containsExactlyInAnyOrder(
                        "rank 0 on n2 got 3 []",
                        "rank 1 on n2 got 0 []",
                        "rank 2 on n3 got 1 []",
                        "rank 3 on n3 got 2 []");
    }

    @Test
    void aBatchScriptRunsATreeOfSruns() throws IOException {
        executable(
                "batch", "\"$MPIRUN\" --mca plm_rsh_agent false --mca routed_radix 1 --output-filename logs hostname");
        script("""
                sbatch --quiet --nodes=3 --output=batch.out batch
                while [ -n "$(squeue --noheader)" ]; do sleep 0.1; done
                """).run().assertHealthy();
        assertThat(Files.readAllLines(directory.resolve("batch.out"))).containsExactlyInAnyOrder("n2", "n3", "n4");
        assertThat(directory.resolve("logs/1/rank.2/stdout")).hasContent("n4");
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void signalsReachRemoteRanksAndNothingOfTheJobIsOnACommandLine() {
        try (Running job = mpirun(
                        "--host",
                        "n2,n3",
                        "--mca",
                        "routed_radix",
                        "1",
                        "-x",
                        "PRIVATE",
                        "sh",
                        "-c",
                        "trap 'echo heard $PRIVATE; exit 0' USR1; echo ready; sleep 600 & wait")
                .env("PRIVATE", "swordfish")
                .start()) {
            job.awaitLines(2, "ready");
            assertThat(cluster.processes("")).map(Cluster::commandLine).noneMatch(line -> line.contains("swordfish"));
            assertThat(job.handle().descendants().map(Cluster::commandLine))
                    .noneMatch(line -> line.contains("swordfish"))
                    .anyMatch(line -> line.matches("\\S*ssh .* n2 \\S+/bin/mpirun'? '?--daemon'? \\S+"));
            ProcessHandle mpirun = job.handle().children().findFirst().orElseThrow();
            Command.of("sh", "-c", "kill -s USR1 " + mpirun.pid()).run().assertHealthy();
            assertThat(job.await().assertHealthy().outLines())
                    .filteredOn("heard swordfish"::equals)
                    .hasSize(2);
        }
    }

    @Test
    void aRankThatDiesIsBlamedAndNotThoseThatLoseIt() throws IOException {
        Result result =
                mpirun("--host", "n2:2,n3").java(Probe.class, "kill-connected").run();
        assertThat(result.assertFailed(137, "SIGKILL").err())
                .startsWith("mpirun: rank 2 on host n3")
                .hasLineCount(1);
        assertThat(script("ssh n2 ls -A /dev/shm").run().assertHealthy().out()).isEmpty();
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void aHostThatCannotServeIsNamedWithTheReason() throws IOException {
        mpirun("--host", "n2,nowhere", "true").run().assertFailed(1, "host nowhere", "Could not resolve hostname");
        Files.writeString(directory.resolve("hosts"), "n3 slots=1 port=2222\n");
        mpirun("--hostfile", "hosts", "true").run().assertFailed(1, "host n3", "port 2222: Connection refused");
        mpirun("--host", "n2", "--prefix", "/absent", "true").run().assertFailed(1, "host n2", "/absent/bin/mpirun");
        executable("old/bin/mpirun", "echo '@verbena-daemon 0.0.1'; cat");
        mpirun("--host", "n2", "--prefix", directory + "/old", "true")
                .run()
                .assertFailed(1, "host n2 has Verbena 0.0.1");
        String noJdk = executable("no-jdk", "host=$1; shift; exec ssh $host VERBENA_JAVA_HOME=/absent \"$@\"");
        mpirun("--host", "n2", "--mca", "plm_rsh_agent", noJdk, "true").run().assertFailed(1, "host n2", "no JDK 25");
        mpirun(
                        "--host",
                        "n2",
                        "--mca",
                        "plm_rsh_agent",
                        executable("mute", "sleep 600"),
                        "--mca",
                        "orte_startup_timeout",
                        "1",
                        "true")
                .run()
                .assertFailed(1, "no daemon has answered from host n2");
        mpirun("--host", "n2", "--wdir", "/absent", "true").run().assertFailed(1, "host n2", "/absent");
        mpirun("--host", "-oProxyCommand=true", "true").run().assertFailed(1, "-oProxyCommand");
    }

    @ParameterizedTest
    @CsvSource({"sleep 601, 137, on host n", ".*DaemonMain, 1, lost the daemon on host n", ".*Mpirun .*, 137, ''"})
    void killingAnyProcessLeavesNothingOnAnyHost(String victim, int status, String cause) {
        try (Running job = mpirun(
                        "--host", "n2,n3", "--mca", "routed_radix", "1", "sh", "-c", "echo ready; exec sleep 601")
                .start()) {
            List<ProcessHandle> processes = awaitProcesses(job);
            processes.stream()
                    .filter(process -> Cluster.commandLine(process).matches(victim))
                    .findFirst()
                    .orElseThrow()
                    .destroyForcibly();
            job.await().assertFailed(status, cause);
            Leftovers.awaitNone(job, processes, temporary);
        }
    }

    @Test
    void aHostThatIsCutOffEndsTheJobButAPausedRankDoesNot() {
        try (Running job = mpirun(
                        "--host",
                        "n2,n4",
                        "--mca",
                        "plm_base_heartbeat_timeout",
                        "3",
                        "sh",
                        "-c",
                        "echo ready; exec sleep 601")
                .start()) {
            List<ProcessHandle> processes = awaitProcesses(job);
            Command.of(
                            "sh",
                            "-c",
                            "kill -STOP "
                                    + cluster.processes("sleep 601").getFirst().pid() + "; sleep 4")
                    .run()
                    .assertHealthy();
            assertThat(job.handle().isAlive()).as("%s", job).isTrue();
            setLink("down");
            try {
                job.await().assertFailed(1, "host n4 has been silent for 3 s", "plm_base_heartbeat_timeout");
                Leftovers.awaitNone(job, processes, temporary);
            } finally {
                setLink("up");
            }
        }
    }

    @Test
    void aFaultTolerantJobOutlivesADaemonAndThenAHost() {
        try (Running job = mpirun(
                        "--with-ft", "ulfm", "--host", "n1,n2,n3,n4", "--mca", "plm_base_heartbeat_timeout", "3")
                .java(Casualties.class, "outside", "outside")
                .start()) {
            job.awaitLines(4, "ready");
            daemonOn("n3").destroyForcibly();
            job.awaitLines(7, "ready");
            setLink("down");
            try {
                Result result = job.await();
                result.assertFailed(
                        0,
                        "lost the daemon on host n3",
                        "without rank 2.",
                        "host n4 has been silent",
                        "without rank 3.");
                assertThat(result.outLines()).filteredOn("survived"::equals).hasSize(2);
                job.until(
                        "the end of every rank",
                        () -> cluster.processes("outside").isEmpty());
            } finally {
                setLink("up");
            }
        }
    }

    private ProcessHandle daemonOn(String host) {
        String network = onFirstHost("sh", "-c", "readlink /proc/$(cat /run/cluster/" + host + ".pid)/ns/net")
                .run()
                .out();
        return cluster.processes(DAEMON).stream()
                .filter(daemon -> Command.of("readlink", "/proc/" + daemon.pid() + "/ns/net")
                        .run()
                        .out()
                        .equals(network))
                .findFirst()
                .orElseThrow();
    }

    private void setLink(String state) {
        onFirstHost("sh", "-c", "nsenter --target $(cat /run/cluster/n4.pid) --net ip link set eth0 " + state)
                .run()
                .assertHealthy();
    }

    /** mpirun with what it has started, and the daemons and ranks of two hosts. */
    private static List<ProcessHandle> awaitProcesses(Running job) {
        job.awaitLines(2, "ready");
        job.until(
                "the ranks",
                () -> cluster.processes("sleep 601").stream()
                                .filter(rank -> Cluster.commandLine(rank).equals("sleep 601"))
                                .count()
                        == 2);
        List<ProcessHandle> processes =
                new ArrayList<>(job.handle().descendants().toList());
        for (ProcessHandle daemon : cluster.processes(DAEMON)) {
            processes.add(daemon);
            processes.addAll(daemon.descendants().toList());
        }
        return processes;
    }

    @Test
    void aLargeJobFetchesAddressesThroughTheTreeForEachOfItsPrograms() {
        String ring = Testbed.bin("mpijava") + " -cp " + Testbed.ROOT + "/system-tests/target/test-classes "
                + Probe.class.getName() + " ring";
        Result result = mpirun(
                        "--host",
                        "n2,n3,n4",
                        "--mca",
                        "routed_radix",
                        "1",
                        "--mca",
                        "pmix_base_full_modex_limit",
                        "0",
                        "sh",
                        "-c",
                        ring + " && " + ring)
                .run();
        assertThat(result.assertHealthy().outLines())
                .hasSize(6)
                .containsOnly("rank 0 on n2 got 2 []", "rank 1 on n3 got 0 []", "rank 2 on n4 got 1 []");
    }
}
