package io.verbena.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.fabric.text.IbnetdiscoverReader;
import io.verbena.fabric.text.IbnetdiscoverWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InputTest {
    private static final String FABRIC = IbnetdiscoverWriter.write(Samples.twoSwitches(2, 4));

    @TempDir
    Path folder;

    private Run route(String text) throws IOException {
        return Run.fabric("route", Files.writeString(folder.resolve("fabric"), text));
    }

    @Test
    void aFileMeansTheSameHoweverItIsSaved() throws IOException {
        String clean = route(FABRIC).output();
        List<String> nodes = List.of(FABRIC.split("\n\n", -1));
        for (String text : List.of(
                "\uFEFF" + FABRIC.strip().replace("\n", " \r\n"),
                FABRIC.replace("\t", "  ").replace("\n\n", "\n# caf\u00e9\n"),
                FABRIC.replace("Switch", "SWITCH").replace("base port", "enhanced port"),
                "Non-Chassis Nodes\n" + FABRIC.replace("[5]", "[5][ext 9]").replace("4xSDR", "4xHDR s=4 w=2 v=4"),
                String.join("\n\n", nodes.reversed()))) {
            assertThat(route(text).output()).isEqualTo(clean);
        }
    }

    @Test
    void aFabricCutOffAnywhereIsRefusedWithItsLine() throws IOException {
        Path file = folder.resolve("fabric");
        for (int length = 0; length < FABRIC.lastIndexOf(" 4xSDR"); length++) {
            Files.writeString(file, FABRIC.substring(0, length));
            assertThatThrownBy(() -> IbnetdiscoverReader.read(file)).hasMessageFindingMatch("Where: .*fabric:\\d+");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lid 8 lmc 2             | lid 6 lmc 2             | LID 6 belongs to both | 34
            lid 8 lmc 2             | lid 0 lmc 2             | must be from 1        | 34
            lid 8 lmc 2             | lid 49150 lmc 2         | must be from 1        | 34
            lid 8 lmc 2             | lid 8 lmc 8             | from 0 to 7           | 34
            "node1" lid 8           | "node1" lid 80          | another LID           | 6
            "S-0000000000200001"[6] | "S-0000000000200001"[7] | does not lead back    | 10
            "S-0000000000200001"[6] | "S-0000000000200009"[6] | not in the file       | 10
            '[8]\t'                 | '[9]\t'                 | from 1 to 8           | 12
            '[8]\t'                 | '[7]\t'                 | listed twice          | 12
            1 "H-0000000000100002"  | 1 "H-0000000000100000"  | has the GUID of       | 33
            """)
    void anInconsistentFabricIsRefusedWithItsLine(String right, String wrong, String cause, int line)
            throws IOException {
        Run run = route(FABRIC.replaceFirst(Pattern.quote(right), wrong));
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains(cause, "fabric:" + line + "\n", "Fix:");
    }

    @Test
    void aFabricInPiecesOrEndlessIsRefused() throws IOException {
        assertThat(route(IbnetdiscoverWriter.write(Samples.twoSwitches(2, 0))).err())
                .contains("No cables join", "fabric:");
        assertThat(Run.fabric("route", "/dev/zero").err()).contains("more than 4096 characters", "zero:1");
        assertThat(Run.fabric("route", folder.resolve("absent")).err()).contains("absent", "No such file");
    }

    @Test
    void faultyTablesAreRefusedWithTheirLine() throws IOException {
        String tables = route(FABRIC).output();
        Map<String, String> causes = Map.of(
                tables.substring(0, tables.indexOf("0x0008")),
                "cut off",
                tables.replace("0x0005 001", "0x0005 x"),
                "malformed",
                tables.replace("0x0005 001", "0x0004 001"),
                "twice",
                tables.replace("0x0005 001", "0x0005 300"),
                "port 300",
                tables.replace("guid 0x0000000000200001 (", "guid 0x0000000000200007 ("),
                "no switch",
                tables + tables,
                "second table");
        for (Map.Entry<String, String> cause : causes.entrySet()) {
            Run run = Run.fabric(
                    "check", folder.resolve("fabric"), Files.writeString(folder.resolve("tables"), cause.getKey()));
            assertThat(run.status()).isEqualTo(2);
            assertThat(run.err()).contains(cause.getValue()).containsPattern("Where: .*tables:\\d+");
        }
    }
}
