package io.verbena.system.manual;

import io.verbena.mca.VerbenaVersion;
import io.verbena.system.harness.Guest;
import io.verbena.system.harness.Testbed;
import io.verbena.system.harness.UcxBed;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * An entry for every command in the manual. {@link #block} says what one must print, {@link RunBy} which other test runs it, and {@link NotRun} why it cannot
 * run here. A whole Java program that no command names needs no entry, and runs on four ranks.
 */
final class Examples {
    sealed interface Entry permits Example, RunBy, NotRun {}

    /** Leaves the scripts that hold these words to a test that reads them from the page, such as "install.NewUserTest". */
    record RunBy(String words, String test, String method) implements Entry {
        boolean exists() {
            Class<?> found = Class.forName(Examples.class.getModule(), "io.verbena.system." + test);
            return found != null
                    && Arrays.stream(found.getDeclaredMethods())
                            .anyMatch(candidate -> candidate.getName().equals(method));
        }
    }

    /** Leaves out the page's commands that match a regular expression as a whole, without their comments. */
    record NotRun(String pattern, String reason) implements Entry {}

    static final Map<String, List<Entry>> BY_PAGE = new HashMap<>();

    /** What Main prints last in a job on the hosts of the file hosts, and in one of four ranks on this host. */
    private static final String ON_TWO_HOSTS = "^rank 3 of 4 on n2 ";

    private static final String ON_ONE_HOST = "^rank 3 of 4 on n1 ";
    private static final String HEAT = "^Mean temperature 11\\.74";
    private static final String RING = "^The token made ";
    private static final Path TARBALL =
            Testbed.ROOT.resolve("dist/target/verbena-" + VerbenaVersion.NUMBER + ".tar.gz");
    private static final String NO_PROGRAM = "the text quotes a flag, with no program";
    private static final String THE_SUITE = "it is the suite that this test is part of";

    static {
        installing();
        startingJobs();
        programming();
        diagnosis();
        settings();
        networks();
        contributing();
    }

    private Examples() {}

    private static void page(String name, Entry... entries) {
        BY_PAGE.put(name, List.of(entries));
    }

    /** Stands for the page's scripts that hold these words, and that no earlier entry has taken. */
    private static Example block(String words) {
        return new Example(words);
    }

    private static Example oldProgram() {
        return block("Old.java").prints("(?s)(^old rank 3 of 4$.*){3}");
    }

    private static RunBy newUser(String words, String method) {
        return new RunBy(words, "install.NewUserTest", method);
    }

    private static void installing() {
        page(
                "docs/installing.md",
                newUser("git clone", "withThatJdkACloneRunsTheReadmesFirstJobAndProgram"),
                newUser("micromamba create", "withThatJdkACloneRunsTheReadmesFirstJobAndProgram"),
                newUser("--also-make install", "installedClone"),
                newUser("exec:java", "theMavenExampleRunsItsTestsAndLaunchesBesideItsOwnLibraries"),
                newUser("gradle --project-dir", "theGradleExampleRunsItsTestsAndLaunches"),
                newUser("module-info.java", "aModuleCompilesAndRuns"),
                new NotRun("sudo apt update && sudo apt install .*", "it changes the system, and is for Debian 13"),
                new NotRun("mvn -DskipTests package", "the build that runs this test has just done the same"),
                block("tar -xzf")
                        .needs(() -> Testbed.require(Files.exists(TARBALL), "mvn package has not made " + TARBALL))
                        .replacing("/opt", "./opt", "a test may not install anything")
                        .given("mkdir opt")
                        .prints("Hello from rank 3 of 4"),
                block("--version").prints("Verbena"),
                block("--doctor").prints("(?s)(JDK: .*){3}", "\\bn2\\b"));
        page("docs/launching.md", newUser("java -cp lib/mpi.jar", "theProgramsThatLaunchThemselvesRun"));
        page("docs/testing.md", newUser("mvn test", "theManualsPomRunsTheManualsTestOnEveryRank"));
    }

    private static void startingJobs() {
        page(
                "README.md",
                new NotRun("testbed/verify", THE_SUITE),
                block("Heat.java").prints(HEAT),
                block("Sum.java").prints("The ranks add up to 6"),
                oldProgram());
        page(
                "docs/running.md",
                block("-np 4 examples/Hello.java").prints("Hello from rank 3 of 4 on n1"),
                block("-x DATA").given("export DATA=here").prints(ON_TWO_HOSTS + "read input DATA=here"),
                block("--help").prints("--hostfile"),
                block("mpijavac").prints("Hello from rank 0 of 1"),
                block("Manager.java").prints("^rank 0 of 4", ON_ONE_HOST),
                block("--host n1:2,n2:2").prints("rank 1 of 4 on n1", "rank 2 of 4 on n2"),
                block("--preload-files").prints("^rank 1 of 2 on n2 read mesh"),
                block("--tag-output")
                        .then("cat logs/1/rank.1/stdout")
                        .prints("^\\[1,0]<stdout>:Hello", "^Hello from rank 1"),
                block("apptainer")
                        .replacing(
                                "apptainer exec image.sif",
                                "unshare --user --map-root-user --mount --ipc --pid --fork --mount-proc",
                                "Debian 12 has no Apptainer")
                        .prints(ON_ONE_HOST),
                block("--make-cache"));
        page(
                "docs/placement.md",
                block("--report-bindings")
                        .prints("^rank 1 of 4 on n2 ", "^rank 2 of 4 on n1 ")
                        .warns("rank 3 bound to"),
                block("--do-not-launch").prints("n2"));
        page(
                "docs/schedulers.md",
                block("#SBATCH")
                        .runBy("sbatch --quiet --wait --output log " + Example.SCRIPT_FILE + " || { cat log; false; }")
                        .then("cat log")
                        .prints("^rank 3 of 4 on n[34] "),
                block("srun -n 4")
                        .needs(() -> Testbed.requirePrograms("mpiexec.mpich"))
                        .prints("(?s)(^rank 3 of 4 .*){3}"));
        page("docs/migrating.md", block("Solver").prints(ON_ONE_HOST));
        page("docs/mpj.md", oldProgram());
    }

    private static void programming() {
        page(
                "docs/tutorial.md",
                new NotRun("mpirun -np 4", NO_PROGRAM),
                block("Greetings.java").prints("^Greeting\\[rank=3, text=hello]$", "^The ranks add up to 6$"),
                block("Stencil.java").prints("^After 6296 steps the middle is at 50 degrees$"),
                block("SampleSort.java").prints("^400000 keys are in order$"),
                block("Sweep.java").prints("^At 39 degrees it flies 79 m$"));
        page(
                "docs/values.md",
                new NotRun("mpirun --check", NO_PROGRAM),
                block("Neighbours.java").prints("\\A(6\\.0\n){4}\\z"));
        page("docs/api.md", block("Sum.java").prints("\\A(6\n){4}\\z"));
        page("docs/collectives.md", block("Largest.java").prints("^The largest of \\[0, 1, 4, 9] is 9$"));
        page("docs/dynamic.md", block("Spawner.java").prints("\\A(A worker got 42\n){2}\\z"));
        page("docs/one-sided.md", block("Tickets.java").prints("drew 0", "drew 1", "drew 2", "drew 3"));
        page(
                "docs/files.md",
                block("Columns.java")
                        .then("od --address-radix=n --format=f8 --width=32 matrix.dat; wc -c <matrix.dat")
                        .prints("\\A +0 +1 +2 +3\n\\*\n32000$"));
        page("docs/pool.md", block("Sweep.java").prints("^Result.rate=2.0, population=0.5.$", "^Result.rate=3.99, "));
        page(
                "docs/faults.md",
                block("Survivor.java")
                        .prints("^The middle is at 12614.874156, with checksum 79562852, on 4 ranks$")
                        .warns("rank 2 on host n1 exited with status 9", "The job goes on without it"));
    }

    private static void diagnosis() {
        page(
                "docs/diagnosis.md",
                block("--check").prints(HEAT),
                block("--doctor").prints("JDK: "),
                block("--profile").then("grep -o sendRecv job.html").prints(HEAT, "^sendRecv"),
                // Finalize need not take a millisecond, but among thousands of calls on each rank some do.
                block("StartFlightRecording")
                        .prints(
                                HEAT,
                                "^  rank = 0$",
                                "^  rank = 1$",
                                "^  call = \"\\w+\"$",
                                "^    Heat\\.\\w+\\(.* line: ")
                        .then("""
                                for file in rank-*.jfr; do jfr print --events mpi.Call "$file"; done >events
                                if grep 'duration = 0\\.[0-9]* ms' events; then false; fi
                                """),
                block("JFR.start")
                        .given("exec 3< <(mpirun -np 1 Busy.java); job=$!; read -r pid <&3")
                        .then("touch stop; cat <&3; wait $job; jfr print --events mpi.Call late.jfr")
                        .prints("call = \"barrier\""),
                block("jdb")
                        .given("""
                                jdb() {
                                    until ss -Hltn sport = 5005 | grep -q .; do kill -0 $!; sleep 0.1; done
                                    command jdb "$@" <<<exit
                                }
                                """)
                        .then("wait $!")
                        .prints("Listening", "Initializing jdb", "Hello from rank 2 of 4")
                        .warns("5005"));
    }

    private static void settings() {
        page(
                "docs/mca.md",
                block("btl_sm_eager_limit").prints("Hello from rank 3 of 4", "parameter \"btl_sm_eager_limit\""));
        page(
                "docs/tuning.md",
                block("coll_base_verbose")
                        .prints(ON_TWO_HOSTS)
                        .warns("allreduce on 4 ranks uses ml: 2 by basesm\\w+ over basesmuma, 2 by p2p"),
                block("bench/tune")
                        .replacing(
                                "--output rules",
                                "--output rules --collectives allreduce --largest 64 --batch 0",
                                "the whole search takes minutes")
                        .prints(ON_TWO_HOSTS),
                block("allreduce_algorithm ring")
                        .given("export OMPI_MCA_coll_base_verbose=10")
                        .prints(ON_ONE_HOST)
                        .warns("allreduce on 4 ranks uses tuned ring"),
                block("subgroups_string")
                        .given("export OMPI_MCA_coll_base_verbose=10")
                        .prints(ON_TWO_HOSTS)
                        .warns("bcast on 4 ranks uses ml: 2 by basesmuma", "bcast on 4 ranks uses ml: 4 by p2p"));
        page(
                "docs/ucc.md",
                ucc("coll_ucc_enable")
                        .given("export OMPI_MCA_coll_base_verbose=10")
                        .prints(ON_TWO_HOSTS)
                        .warns("allreduce on 4 ranks uses ucc"),
                ucc("bench/run")
                        .replacing("--ranks 4", "--ranks 2 --rounds 1", "the whole benchmark takes minutes")
                        .prints("allreduce"));
        page(
                "docs/performance.md",
                block("pingpong:8$").prints("ping-pong 8 B"),
                block(" cluster")
                        .replacing(
                                "--mpirun \"--host a,b\"",
                                "--rounds 1 --mpirun \"--host n1,n2\"",
                                "one round on our hosts will do")
                        .prints("(?i)ping-?pong"),
                new NotRun(
                        "bench/(?!.* cluster$|run --rounds 1 --rows).*",
                        "these are the benchmarks, which take minutes and need an idle machine"));
        page("docs/parameters.md", block("ompi_info --all").prints("parameter \"btl_tcp_links\""));
    }

    private static Example ucc(String words) {
        return block(words)
                .needs(UcxBed::requireUcc)
                .replacing("/opt/ucc/lib", UcxBed.UCC.toString(), "the test bed has UCC elsewhere");
    }

    private static void networks() {
        page(
                "docs/transports.md",
                block("--report-transports").prints(RING, "rank 3 host n2 pml ob1 .*sm.*tcp"),
                block("--mca pml ob1").prints(RING));
        page(
                "docs/tcp.md",
                block("btl_tcp_if_include").prints(RING),
                block("btl_base_verbose").prints("\"btl_tcp_links\"", RING).warns("10\\.77\\.0\\.2"));
        page(
                "docs/ucx.md",
                block("--mca pml ucx").needs(UcxBed::requireSystem).prints(RING, "rank 0 host n1 pml ucx transports "));
        page(
                "docs/openib.md",
                block("--hostfile hosts")
                        .needs(Guest::prepare)
                        .given("echo localhost slots=2 >hosts; export OMPI_MCA_mpi_posed_hosts=a,b")
                        .runBy("testbed/rdma-guest bash -e " + Example.SCRIPT_FILE)
                        .prints("Hello from rank 1 of 2", "pml ob1 .*openib.*rxe0"),
                block("ompi_info").prints("\"btl_openib_receive_queues\""),
                block("testbed/rdma-guest")
                        .needs(Guest::prepare)
                        .prints("Hello from rank 1 of 2", "pml ob1 .*openib.*rxe0"));
        page(
                "docs/network-check.md",
                block("check-network")
                        .replacing(
                                "--hostfile", "--transports tcp --largest 4096 --hostfile", "all of it takes minutes")
                        .then("cat network-report.txt")
                        .prints("tcp eth0: 1 of 1 pairs right", "n1 - n2"));
        page(
                "docs/fabric.md",
                block("ibnetdiscover")
                        .needs(() -> Testbed.requirePrograms("ibsim", "opensm", "ibnetdiscover", "dump_fts"))
                        .given("""
                                # The real programs run, on a simulated fabric.
                                fabric tree --hosts 16 --radix 8 --lmc 2 >cabling
                                ibnetdiscover() { testbed/simulated-fabric cabling '--lmc 2' ibnetdiscover; }
                                opensm() { testbed/simulated-fabric cabling "$*" dump_fts >loaded.dump; }
                                """)
                        .then("""
                                diff <(fabric check fabric.txt tables.dump) <(fabric check fabric.txt loaded.dump)
                                grep -o '<svg' fabric.svg
                                """)
                        .prints("all-to-all", "^<svg")
                        .warns("sim_connect"),
                block("fabric tree").prints("all-to-all"));
    }

    private static void contributing() {
        page(
                "CONTRIBUTING.md",
                new NotRun("testbed/verify|mvn verify .*", THE_SUITE),
                new NotRun("mvn -Plint spotless:apply", "it rewrites the sources, which CI only checks"),
                block("Hello.java").prints("Hello from rank 1 of 2"),
                block("--markdown")
                        .given("mkdir docs")
                        .then("cat docs/parameters.md")
                        .prints("`btl_sm_eager_limit`"),
                block("bench/run --help").prints("\\bcold\\b"));
        page(
                "docs/contributors/test-suite.md",
                new NotRun("mvn verify -Dtest=FuzzTest .*", "the suite runs FuzzTest for a shorter time"),
                new NotRun(
                        "testbed/stress .*", "it needs two idle cores for long; testbed/verify ends with a short run"),
                new NotRun("testbed/current-ucx --ucc", "it installs packages; testbed/verify runs it"),
                new NotRun("testbed/soak .*", "each runs for minutes; SoakCommandTest runs the command briefly"));
        page(
                "docs/contributors/components.md",
                block("mailbox").prints("parameter \"btl_mailbox_folder\"", "^rank 1 of 2 on n1 "));
    }
}
