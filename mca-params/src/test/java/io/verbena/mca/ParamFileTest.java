package io.verbena.mca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParamFileTest {
    @TempDir
    Path folder;

    private ParamFile parse(String text) throws IOException {
        return ParamFile.read(Files.writeString(folder.resolve("p.conf"), text), Source.Kind.USER_FILE);
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @Test
    void aFileMeansTheSameHoweverItIsSaved() throws IOException {
        Random random = new Random(2);
        for (int round = 0; round < 300; round++) {
            String end = pick(random, "\n", "\r\n", "\r");
            StringBuilder text = new StringBuilder(pick(random, "", "\uFEFF"));
            List<String> expected = new ArrayList<>();
            int line = 0;
            for (int i = 0; i < 6; i++) {
                for (int noise = random.nextInt(3); noise > 0; noise--, line++) {
                    text.append(pick(random, "", "\t", "# r\u00e9glages, it's \"so", "// x = 1", "/* y = 2 */"))
                            .append(end);
                }
                String value =
                        pick(random, "32k", "^tcp,openib", "10.0.0.0/8", "P,128,256:S,65536,256", "/a//b", "a#b");
                String quote = pick(random, "", "\"", "'");
                String space = pick(random, " ", "\t", "  ", "\u00a0");
                text.append(pick(random, "", space))
                        .append(pick(
                                random,
                                "p" + i + "=",
                                "p" + i + space + "=" + space,
                                "--mca p" + i + space,
                                "-mca\tp" + i + space))
                        .append(quote + value + quote)
                        .append(pick(
                                random,
                                "",
                                space,
                                space + "# \u00e7a va, isn't it",
                                space + "// why",
                                space + "/* why */"))
                        .append(i < 5 || random.nextBoolean() ? end : "");
                expected.add("p" + i + " " + value + " " + ++line);
            }
            assertThat(parse(text.toString()).settings())
                    .as("%s", text)
                    .extracting(setting -> setting.name() + " " + setting.text() + " "
                            + setting.source().line())
                    .isEqualTo(expected);
        }
    }

    @Test
    void valuesKeepTheirInnerSpaceAndQuotes() throws IOException {
        assertThat(parse("""
                a = ssh : rsh
                b = -o "Proxy Command # x" -q   # comment
                c =
                d = # nothing
                e = "one # two"
                /* f = 1
                   g = 2 */ h = 3
                """).settings())
                .extracting(Setting::text)
                .containsExactly("ssh : rsh", "-o \"Proxy Command # x\" -q", "", "", "one # two", "3");
    }

    @Test
    void optionsMayShareALine() throws IOException {
        ParamFile file = parse("-x A=1 --mca btl self,sm -x B -x C=\"x y\" -x D= --mca p -1\n-x E = 5");
        assertThat(file.settings()).extracting(Setting::text).containsExactly("self,sm", "-1");
        assertThat(file.exports()).extracting(Setting::text).containsExactly("A=1", "B", "C=x y", "D=", "E=5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"btl self", "= 4", "--mca btl", "-x", "-np 4", "a = \"open", "/* open\nb = 1", "[section]"})
    void aMalformedLineIsNamed(String line) {
        assertThatThrownBy(() -> parse("good = 1\n" + line))
                .isInstanceOf(VerbenaException.class)
                .hasMessageContainingAll("p.conf:2", "Fix:");
    }

    @Test
    void theSizeLimitIsOneMebibyte() throws IOException {
        String atLimit = "a=1\n" + "#".repeat((1 << 20) - 4);
        assertThat(parse(atLimit).settings()).hasSize(1);
        assertThatThrownBy(() -> parse(atLimit + "#")).hasMessageContainingAll("p.conf", "1 MiB");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a = “eth0”",
                "a = ‘x y’ # z",
                "--mca a „eth0“",
                "-x A=“b”",
                "a = x ”y”",
                "a = b, \\",
                "-x A=b\\ "
            })
    void whatAnEditorHasDoneIsRefusedWithItsLine(String line) {
        assertThatThrownBy(() -> parse("# it’s “fine” here \\\n" + line + "\n"))
                .hasMessageContaining(line.contains("\\") ? "backslash" : "curled quote")
                .hasMessageContaining("p.conf:2");
    }

    @Test
    void curledQuotesMayBeMeant() throws IOException {
        assertThat(parse("a = '“x”'\nb = /home/Ada’s\n--mca c 'd\\'").settings())
                .map(Setting::text)
                .containsExactly("“x”", "/home/Ada’s", "d\\");
    }

    @Test
    void latin1IsRefusedOutsideComments() throws IOException {
        Path file = Files.writeString(folder.resolve("p.conf"), "# é\na = 'café'\n", StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> ParamFile.read(file, Source.Kind.USER_FILE))
                .hasMessageContaining("not UTF-8")
                .hasMessageContaining("p.conf:2");
    }
}
