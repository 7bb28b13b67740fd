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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs Jazzer on the parsers: briefly from a fixed seed, or for {@code -Dverbena.fuzz.seconds} from a new one. */
class FuzzTest {
    private static final int SECONDS = Integer.getInteger("verbena.fuzz.seconds", 0);

    @TempDir
    Path folder;

    @Test
    void onlyClearErrorsComeOut() throws IOException {
        List<Target> targets = Target.chosen();
        assertThat(targets).as("fuzzers that match " + Target.ONLY).isNotEmpty();
        Path corpus = Files.createDirectory(folder.resolve("corpus"));
        StringBuilder classPath = new StringBuilder(System.getProperty("java.class.path"));
        classPath.append(":" + Testbed.ROOT + "/dist/target/lib/*:" + Testbed.ROOT + "/mpi-spi/target/test-classes");
        for (Target target : targets) {
            classPath.append(":" + Testbed.ROOT + "/" + target.module() + "/target/test-classes");
            for (String sample : target.module().equals("fabric") ? List.of(fabricAndItsTables()) : target.samples()) {
                Files.writeString(Files.createTempFile(corpus, "sample", ""), (char) targets.indexOf(target) + sample);
            }
        }
        Path findings = Files.createDirectories(Testbed.ROOT.resolve("system-tests/target/fuzz"));
        Result result = Command.of(System.getProperty("java.home") + "/bin/java", "-ea", "-Xmx512m", "-XX:+UseSerialGC")
                .with("-XX:TieredStopAtLevel=" + (SECONDS > 0 ? 4 : 1), "--enable-native-access=ALL-UNNAMED")
                .with("-Djava.io.tmpdir=" + folder, "-D" + Target.ONLY + "=" + System.getProperty(Target.ONLY, ""))
                .with("-cp", classPath.toString(), "com.code_intelligence.jazzer.Jazzer")
                .with("--target_class=" + AnyFuzzer.class.getName(), "--instrumentation_includes=io.verbena.**")
                .with("--custom_hook_includes=io.verbena.**")
                // FrameFuzzer connects to a loopback socket of its own.
                .with("--disabled_hooks=com.code_intelligence.jazzer.sanitizers.ServerSideRequestForgery")
                .with("-artifact_prefix=" + findings + "/", "-timeout=120", "-verbosity=0", "-print_final_stats=1")
                .with(
                        SECONDS > 0
                                ? new String[] {"-max_total_time=" + SECONDS}
                                : new String[] {"-seed=1", "-runs=20000"})
                .with(corpus.toString())
                .in(folder)
                .limit(Duration.ofSeconds(SECONDS + 600L))
                .run();
        String log = result.err().replaceAll("(?m)^INFO: .*\n", "");
        assertThat(result.status()).as("%s", log).isZero();
        assertThat(log).containsPattern("number_of_executed_units: [1-9]\\d\\d");
        log.lines().filter(line -> line.contains("executed_units")).forEach(System.out::println);
    }

    private static String fabricAndItsTables() {
        String script = "tree() { \"$0\" tree --hosts 5 --radix 4 --lmc 1; }; tree; printf '\\f'; \"$0\" route <(tree)";
        return Command.of("bash", "-c", script, Testbed.bin("fabric"))
                .run()
                .assertHealthy()
                .out();
    }
}
