package io.verbena.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import io.verbena.launcher.flag.FlagValues;
import io.verbena.launcher.flag.MpirunFlag;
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

class AppContextParserTest {
    private static List<AppContextParser.Parsed> parse(String line) {
        return AppContextParser.parse(List.of(line.split(" ")));
    }

    @Test
    void flagsEndAtTheProgramAndPartsAtAColon() {
        List<AppContextParser.Parsed> parts =
                parse("-n 9 --np=2 -x A=b=c -x=B --mca a -1 -Xmx1g -mca=b 2 -tag-output A.java -np 3 : -- -b");
        FlagValues first = parts.getFirst().flags();
        assertThat(first.value(MpirunFlag.NP)).isEqualTo("2");
        assertThat(first.all(MpirunFlag.EXPORT)).containsExactly("A=b=c", "B");
        assertThat(first.all(MpirunFlag.MCA)).containsExactly("a", "-1", "b", "2");
        assertThat(first.has(MpirunFlag.TAG_OUTPUT)).isTrue();
        assertThat(parts)
                .map(AppContextParser.Parsed::words)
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
        List<JobRequest.App> apps = new CommandLineReader(
                        List.of("-np", "1", "--host", "a,b,c", "--app", file.toString()), Map.of())
                .request()
                .apps();
        Placement placement = Placement.of(
                apps.stream().map(JobRequest.App::placement).toList(), Settings.of(Map.of()), Map.of(), "head");

        assertThat(apps.getFirst().program().words()).containsExactly("x", "//y", "//");
        assertThat(placement.map(_ -> fail()).ranks())
                .map(rank -> rank.host().name())
                .containsExactly("a", "b", "c", "d");
    }

    @Test
    void theHelpHasEveryFlagThatIsNotHidden() {
        String help = MpirunHelp.text();
        for (MpirunFlag flag : MpirunFlag.values()) {
            assertThat(help.contains(flag.toString())).as(flag.name()).isEqualTo(!flag.help.isEmpty());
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
