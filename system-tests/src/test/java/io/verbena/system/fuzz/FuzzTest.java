package io.verbena.system.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs Jazzer on each parser. A fuzzer lies among the tests of its parser's module, and lets only clear errors pass.
 * {@code -Dverbena.fuzz.seconds=N} runs each for that long from a new seed; {@code -Dverbena.fuzz.only=NAME} runs one.
 */
class FuzzTest {
    private static final int SECONDS = Integer.getInteger("verbena.fuzz.seconds", 0);

    /** @param runs how many inputs the short version tries */
    record Target(String module, String className, int runs, List<String> samples) {
        Target(String module, String className, int runs, String... samples) {
            this(module, "io.verbena." + className, runs, List.of(samples));
        }

        @Override
        public String toString() {
            return className.substring(className.lastIndexOf('.') + 1);
        }
    }

    static Stream<Target> targets() {
        return Stream.of(
                        new Target(
                                "system-tests",
                                "system.fuzz.ParameterFuzzer",
                                1000,
                                "\uFEFF# c\r\nbtl = ^tcp,sm # c\r\n/* c */ --mca btl_sm_eager_limit 0x8000 -x A=\"b c\"\n",
                                "btl_tcp_if_include = '10.1.0.0/16,lo'\ncoll_tuned_bcast_algorithm = 3\npml = ob1\nhwloc_base_binding_policy = core",
                                "btl_tcp_if_inclde = lo\nmpi_show_mca_params = all\nrmaps_base_mapping_policy = ppr:2:socket:PE=2\nbtl_tcp_sndbuf = 32K"),
                        new Target(
                                "launcher",
                                "launcher.placement.HostsFuzzer",
                                3000,
                                "ada@a.example slots=2 max_slots=4 port=22 # c\n[::1] cpu = 1\nb\nb\n",
                                "rank 0=a slot=0:0-1;1:*\nrank 1=+n0 slot=1,2\n",
                                "n[01-03,07],r[1-2]g[0-1]\n8(x3),4(x5)"),
                        new Target(
                                "launcher",
                                "launcher.daemon.PmiServerFuzzer",
                                2000,
                                "cmd=put key=a value=b\ncmd=barrier_in\ncmd=get key=a\ncmd=get_appnum\ncmd=warn message=YQ\n",
                                "cmd=ask service=LOOK_UP words=YQ\ncmd=abort exitcode=3 message=YQ\n"),
                        new Target("mpi-runtime", "runtime.wireup.PmiClientFuzzer", 5000, """
                        rc=0 rank=0 size=2
                        vallen_max=16
                        kvsname=j
                        appnum=0
                        size=2
                        value=(vector,(0,1,2))
                        rc=0
                        rc=0
                        value=AAFhAAAA.
                        value=AQABawAAAAF4:
                        words=eWVz
                        rc=0
                        """),
                        new Target(
                                "mpi-runtime",
                                "runtime.coll.tuned.RulesFuzzer",
                                3000,
                                "1 # c\n7\n1\n4\n2\n0 1 0 0\n1024 3 2 4096\n"),
                        new Target("btl-tcp", "btl.tcp.FrameFuzzer", 2000),
                        new Target("pml-ob1", "pml.ob1.HeaderFuzzer", 2000),
                        new Target("fabric", "fabric.FabricFuzzer", 1000, fabricAndItsTables()))
                .filter(target -> target.toString().contains(System.getProperty("verbena.fuzz.only", "")));
    }

    private static String fabricAndItsTables() {
        String script = "tree() { \"$0\" tree --hosts 5 --radix 4 --lmc 1; }; tree; printf '\\f'; \"$0\" route <(tree)";
        return Command.of("bash", "-c", script, Testbed.bin("fabric"))
                .run()
                .assertHealthy()
                .out();
    }

    @ParameterizedTest
    @MethodSource("targets")
    void onlyClearErrorsComeOut(Target target, @TempDir Path folder) throws IOException {
        Path corpus = Files.createDirectory(folder.resolve("corpus"));
        for (String sample : target.samples) {
            Files.writeString(Files.createTempFile(corpus, "sample", ""), sample);
        }
        Path findings = Files.createDirectories(Testbed.ROOT.resolve("system-tests/target/fuzz"));
        String classPath = String.join(
                ":",
                Testbed.ROOT.resolve(target.module + "/target/test-classes").toString(),
                Testbed.ROOT.resolve("dist/target/lib/*").toString(),
                System.getProperty("java.class.path"));
        Result result = Command.of(System.getProperty("java.home") + "/bin/java", "-ea", "-Xmx512m", "-XX:+UseSerialGC")
                .with("-XX:TieredStopAtLevel=" + (SECONDS > 0 ? 4 : 1), "--enable-native-access=ALL-UNNAMED")
                .with("-Djava.io.tmpdir=" + folder, "-cp", classPath, "com.code_intelligence.jazzer.Jazzer")
                .with("--target_class=" + target.className, "--instrumentation_includes=io.verbena.**")
                .with("--instrumentation_excludes=io.verbena.shaded.**", "--custom_hook_includes=io.verbena.**")
                // FrameFuzzer connects to a loopback socket of its own.
                .with("--disabled_hooks=com.code_intelligence.jazzer.sanitizers.ServerSideRequestForgery")
                .with(
                        "-artifact_prefix=" + findings + "/" + target + "-",
                        "-timeout=120",
                        "-verbosity=0",
                        "-print_final_stats=1")
                .with(
                        SECONDS > 0
                                ? new String[] {"-max_total_time=" + SECONDS}
                                : new String[] {"-seed=1", "-runs=" + target.runs})
                .with(corpus.toString())
                .in(folder)
                .limit(Duration.ofSeconds(SECONDS + 300L))
                .run();
        String log = result.err().replaceAll("(?m)^INFO: .*\n", "");
        assertThat(result.status()).as("%s", log).isZero();
        assertThat(log).containsPattern("number_of_executed_units: [1-9]\\d\\d");
        log.lines()
                .filter(line -> line.contains("executed_units"))
                .forEach(line -> System.out.println(target + " " + line));
    }
}
