package io.verbena.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import io.verbena.launcher.flag.Flag;
import io.verbena.launcher.placement.Placement;
import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartParserTest {
    private static List<PartParser.Written> parse(String line) {
        return PartParser.parse(List.of(line.split(" ")));
    }

    @Test
    void flagsEndAtTheProgramAndPartsAtAColon() {
        List<PartParser.Written> parts =
                parse("-n 9 --np=2 -x A=b=c -x=B --mca a -1 -Xmx1g -mca=b 2 -tag-output A.java -np 3 : -- -b");
        Options first = parts.getFirst().options();
        assertThat(first.count).isEqualTo("2");
        assertThat(first.exports).containsExactly("A=b=c", "B");
        assertThat(first.mca).containsExactly("a", "-1", "b", "2");
        assertThat(first.tag).isTrue();
        assertThat(parts)
                .map(PartParser.Written::words)
                .containsExactly(List.of("java", "-Xmx1g", "A.java", "-np", "3"), List.of("-b"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -np                  | -np needs a value
            --mca btl            | --mca needs a name and a value
            --tag-output=no true | --tag-output takes no value
            --tag-ouput true     | The nearest is --tag-output
            -Xmx1g true          | is an option of the JVM
            """)
    void mistakesAreExplained(String line, String message) {
        assertThatThrownBy(() -> parse(line))
                .isInstanceOf(VerbenaException.class)
                .hasMessageContaining(message);
    }

    @Test
    void thePartsOfAnAppfileShareTheCommandLinesFlagsAndSlots(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("app"), """
                //it's a comment
                x //y '//' // and so's this
                y : z
                --host d z
                """);
        List<Request.App> apps = new CommandLineReader(
                        List.of("-np", "1", "--host", "a,b,c", "--app", file.toString()), Map.of())
                .request()
                .apps();
        Placement placement = Placement.of(
                apps.stream().map(Request.App::placement).toList(), Settings.of(Map.of()), Map.of(), "head");

        assertThat(apps.getFirst().program().words()).containsExactly("x", "//y", "//");
        assertThat(placement.map(_ -> fail()).ranks())
                .map(rank -> rank.host().name())
                .containsExactly("a", "b", "c", "d");
    }

    @Test
    void theHelpHasEveryFlagThatIsNotHidden() {
        String help = Usage.text();
        for (Flag flag : new Options().flags()) {
            assertThat(help.contains(flag.names().split(" ", -1)[0]))
                    .as(flag.names())
                    .isEqualTo(!flag.help().isEmpty());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            echo “a b”    | UTF-8      | curled quote
            -x A=‘b’ echo | UTF-8      | curled quote
            echo "café"   | ISO-8859-1 | not UTF-8
            echo a \\     | UTF-8      | backslash
            """)
    void whatAnEditorHasDoneToAnAppfileIsRefusedWithItsLine(
            String line, String charset, String cause, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("app"), "# " + line + "\n" + line + "\necho b\n", Charset.forName(charset));
        assertThatThrownBy(() -> new CommandLineReader(List.of("--app", file.toString()), Map.of()).request())
                .hasMessageContaining(file + ", line 2")
                .hasMessageContaining(cause);
    }
}
