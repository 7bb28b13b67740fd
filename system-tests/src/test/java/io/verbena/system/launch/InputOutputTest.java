package io.verbena.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Running;
import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What ranks read and write, and what they are told. */
class InputOutputTest {
    @TempDir
    Path directory;

    @Test
    void linesNeverMix() {
        Result result = Command.mpirun("-np", "4", "sh", "-c", """
                r=$OMPI_COMM_WORLD_RANK
                printf "slow $r "; sleep 0.3; echo "line $r"
                head -c 300000 /dev/zero | tr '\\0' $r; echo
                seq -f "$r %g" 20000; printf "open $r"
                """).run().assertHealthy();
        assertThat(result.outLines()).hasSize(4 * 20_003);
        for (String rank : List.of("0", "1", "2", "3")) {
            assertThat(result.outLines())
                    .contains("slow " + rank + " line " + rank, rank.repeat(300_000), "open " + rank);
            assertThat(result.outLines().stream()
                            .filter(line -> line.startsWith(rank + " "))
                            .toList())
                    .isEqualTo(IntStream.rangeClosed(1, 20_000)
                            .mapToObj(number -> rank + " " + number)
                            .toList());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"exec \"$0\" -np 2 sh rank", "exec script -qec \"'$0' -np 2 sh rank\" /dev/null"})
    void promptsAndProgressShowAsTheyAreWritten(String command) throws IOException {
        Testbed.requirePrograms("script");
        Files.writeString(directory.resolve("rank"), """
                await() { until [ -e $1 ]; do sleep 0.05; done; }
                if [ $OMPI_COMM_WORLD_RANK = 0 ]; then
                    printf 'step 1'; await a; printf '\\rstep 2'; await c; echo ' done'
                else
                    await b; echo news; await c
                fi
                """);
        try (Running job = Command.of("sh", "-c", command, Testbed.bin("mpirun"))
                .in(directory)
                .start()) {
            for (Map.Entry<String, String> step :
                    List.of(Map.entry("step 1", "a"), Map.entry("\rstep 2", "b"), Map.entry("news", "c"))) {
                job.until(step.getKey(), () -> job.out().contains(step.getKey()));
                Files.createFile(directory.resolve(step.getValue()));
            }
            assertThat(job.await().assertHealthy().out().replace("\r\n", "\n"))
                    .isEqualTo("step 1\rstep 2\nnews\n\rstep 2 done\n");
        }
    }

    @Test
    void linesDoNotMixWhereBothStreamsGoToOnePlace() {
        String rank =
                "if [ $OMPI_COMM_WORLD_RANK = 0 ]; then printf a; sleep 0.6; echo b; else sleep 0.3; echo c >&2; fi";
        assertThat(Command.of("sh", "-c", "\"$0\" -np 2 sh -c \"$1\" 2>&1", Testbed.bin("mpirun"), rank)
                        .run()
                        .assertHealthy()
                        .outLines())
                .contains("ab", "c");
    }

    @Test
    void rankZeroGetsTheInputByteForByte() throws IOException {
        byte[] bytes = new byte[5_000_000];
        new Random(1).nextBytes(bytes);
        Files.write(directory.resolve("in"), bytes);
        Command.of("sh", "-c", "\"$0\" -np 3 cat <in >out", Testbed.bin("mpirun"))
                .in(directory)
                .run()
                .assertHealthy();
        assertThat(directory.resolve("out")).hasBinaryContent(bytes);
    }

    @Test
    void aClosedInputIsAnEmptyOne() {
        Command command = Command.of("sh", "-c", "\"$0\" -np 1 wc -c <&-", Testbed.bin("mpirun"));
        assertThat(command.run().assertHealthy().out()).isEqualTo("0\n");
    }

    @ParameterizedTest
    @CsvSource({"1, '[1,1]<stdout>:x'", "all, '[1,0]<stdout>:x [1,1]<stdout>:x'", "none, ''"})
    void inputGoesWhereAsked(String who, String lines) {
        Result result = Command.mpirun("-np", "2", "--tag-output", "--stdin", who, "cat")
                .input("x\n")
                .run()
                .assertHealthy();
        assertThat(result.out().lines().sorted().collect(Collectors.joining(" ")))
                .isEqualTo(lines);
    }

    @Test
    void stampsTagsAndCopiesToFiles() {
        Result result = Command.mpirun(
                        "-np",
                        "1",
                        "--tag-output",
                        "--timestamp-output",
                        "--output-filename",
                        "logs",
                        "sh",
                        "-c",
                        "echo a; echo b >&2")
                .in(directory)
                .run();
        assertThat(result.out()).matches("\\w{3} \\w{3} [ \\d]\\d \\d\\d:\\d\\d:\\d\\d \\d{4}\\[1,0]<stdout>:a\n");
        assertThat(result.err()).endsWith("[1,0]<stderr>:b\n");
        assertThat(directory.resolve("logs/1/rank.0/stdout")).hasContent("a");
        assertThat(directory.resolve("logs/1/rank.0/stderr")).hasContent("b");
    }

    @Test
    void partsMakeOneWorldAndHaveTheirOwnVariables() throws IOException {
        String show =
                "echo $OMPI_COMM_WORLD_RANK/$OMPI_COMM_WORLD_SIZE $OMPI_APP_CTX_NUM_PROCS $OMPI_COMMAND [$A] ${PWD##*/}";
        Files.createDirectory(directory.resolve("a b"));
        Files.writeString(
                directory.resolve("app"),
                "\uFEFF# two parts\r\n\r\n-np 1\t-x 'A=x y' --wdir / sh -c '" + show
                        + "' # first\r\n-np 2 --wdir \"a b\" sh -c '" + show + "'");
        List<String> expected = List.of("0/3 1 2 sh [x y]", "1/3 1 2 sh [] a b", "2/3 1 2 sh [] a b");
        assertThat(Command.mpirun("--app", "app")
                        .in(directory)
                        .run()
                        .assertHealthy()
                        .outLines())
                .hasSameElementsAs(expected);
        assertThat(Command.bin(
                                "mpiexec", "-n", "1", "-x", "A=x y", "--wdir", "/", "sh", "-c", show, ":", "-n", "2",
                                "--wdir", "a b", "sh", "-c", show)
                        .in(directory)
                        .run()
                        .assertHealthy()
                        .outLines())
                .hasSameElementsAs(expected);
    }

    @Test
    void onlyPreloadedFilesThatAreUnchangedAreRemoved() throws IOException {
        Path work = Files.createDirectory(directory.resolve("work"));
        for (String name : List.of("read", "written", "replaced")) {
            Files.writeString(directory.resolve(name), "old\n");
        }
        Result result = Command.mpirun("-np", "1", "--wdir", "work", "--preload-files", "read,written,replaced")
                .with("sh", "-c", """
                        echo new >>written; echo new >replaced; touch -d 2001-01-01 replaced
                        until [ -e "$VERBENA_INQUIRY_FILE" ]; do kill -s URG $(ps -o ppid= -p $PPID); sleep 0.05; done
                        """)
                .in(directory)
                .run();

        assertThat(result.status()).as("%s", result).isZero();
        assertThat(work.toFile().list()).containsExactlyInAnyOrder("written", "replaced");
    }

    @Test
    void aLineBreakInTheWorkingDirectoryRemovesNoOtherFile() throws IOException {
        Path other = Files.createFile(directory.resolve("a"));
        Files.createDirectory(directory.resolve("a\nb"));
        Command.mpirun("-np", "1", "--wdir", "a\nb", "--preload-files", "a", "true")
                .in(directory)
                .run()
                .assertFailed(1, "line break");

        assertThat(other).exists();
    }
}
