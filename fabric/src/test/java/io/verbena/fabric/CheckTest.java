package io.verbena.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.fabric.model.LftSet;
import io.verbena.fabric.route.MinHopRouter;
import io.verbena.fabric.route.PortOffsetting;
import io.verbena.fabric.text.IbnetdiscoverWriter;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;

class CheckTest {
    @TempDir
    Path folder;

    private Run check(LftSet tables) throws IOException {
        return Run.fabric(
                "check",
                Files.writeString(folder.resolve("fabric"), IbnetdiscoverWriter.write(tables.fabric())),
                Files.writeString(folder.resolve("tables"), Samples.text(tables)));
    }

    /** Checks a ring of three in which s0 and s1 have the given ports for the host of s2. */
    private Run checkRing(int atFirst, int atSecond) throws IOException {
        LftSet tables = MinHopRouter.route(Samples.ring(3), PortOffsetting.NONE);
        int lid = tables.fabric().hosts().getLast().baseLid();
        tables.set(0, lid, atFirst);
        tables.set(1, lid, atSecond);
        return check(tables);
    }

    @Test
    void aReportThatCannotBeWrittenIsAFailure() throws IOException {
        assertThat(check(MinHopRouter.route(Samples.twoSwitches(2, 4), PortOffsetting.NONE))
                        .status())
                .isZero();
        String[] words = {"check", folder + "/fabric", folder + "/tables"};
        try (OutputStream full = new FileOutputStream("/dev/full")) {
            assertThat(FabricCommand.run(words, full, new PrintStream(OutputStream.nullOutputStream())))
                    .isEqualTo(2);
        }
    }

    @Test
    void loadsAreThoseOfTheClassicExample() throws IOException {
        // Four hosts send to four LIDs each; plain routing puts all four base LIDs on one cable.
        assertThat(check(MinHopRouter.route(Samples.twoSwitches(2, 4), PortOffsetting.NONE))
                        .peaks())
                .containsExactly(16, 16, 4, 4);
        assertThat(check(MinHopRouter.route(Samples.twoSwitches(2, 4), PortOffsetting.LCM))
                        .peaks())
                .containsExactly(4, 16, 1, 4);
    }

    @Test
    void soundTablesPass() throws IOException {
        assertThat(checkRing(3, 3).output())
                .contains("Unreachable LIDs: 0", "loops: 0", "longer paths: 0", "Credit loops: 0");
    }

    @ParameterizedTest
    @CsvSource({
        "255, 3, Unreachable LIDs: 1, has no entry",
        "4, 3, Unreachable LIDs: 1, which has no cable",
        "77, 3, Unreachable LIDs: 1, which has no cable",
        "1, 3, Unreachable LIDs: 1, delivers it to \"node0\"",
        "0, 3, Unreachable LIDs: 1, takes it for its own",
        "2, 2, forwarding loops: 1, sends it back to \"s0\"",
        "2, 3, longer paths: 1, 2 links where 1 would do"
    })
    void eachFaultIsFoundAndExplained(int atFirst, int atSecond, String count, String cause) throws IOException {
        Run run = checkRing(atFirst, atSecond);
        assertThat(run.status()).isOne();
        assertThat(run.out()).contains(count, cause, "LID 6 (0x0006) of \"node2\"");
    }

    @Test
    void shortestPathsRoundARingFormACreditLoop() throws IOException {
        Run run = check(MinHopRouter.route(Samples.ring(5), PortOffsetting.NONE));
        assertThat(run.status()).isOne();
        assertThat(run.out()).contains("Credit loops: at least 1", "longer paths: 0");
        assertThat(run.out().lines().filter(line -> line.contains(" -> "))).hasSize(5);
        assertThat(Run.fabric("route", folder.resolve("fabric")).err()).contains("credit loop");
    }

    @Test
    void descriptionsStayTextInTablesAndPicture() throws Exception {
        String nasty = "</text><script>x</script> & \"a\" lid 7 # 'b' \u00e9";
        String text = IbnetdiscoverWriter.write(Samples.twoSwitches(2, 3))
                .replace("left", nasty + "\u001b")
                .replace("node5", nasty);
        Path file = Files.writeString(folder.resolve("fabric"), text);
        Path tables = Files.writeString(
                folder.resolve("tables"), Run.fabric("route", file).output());
        Path picture = folder.resolve("picture.svg");

        assertThat(Run.fabric("check", "--svg", picture, file, tables).output()).contains("8 hosts");
        Document svg = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(picture.toFile());
        assertThat(svg.getElementsByTagName("script").getLength()).isZero();
        assertThat(svg.getDocumentElement().getTextContent()).contains(nasty);
        NodeList cables = svg.getElementsByTagName("path");
        assertThat(cables.getLength()).isEqualTo(3);
        // Four base LIDs on three cables: one carries twice as much, and is drawn last.
        assertThat(IntStream.range(0, 3)
                        .mapToObj(i -> cables.item(i)
                                .getAttributes()
                                .getNamedItem("stroke")
                                .getNodeValue()))
                .containsExactly("#beb9b4", "#beb9b4", "#d21e1e");

        assertThat(Run.fabric("check", "--svg", file, tables).output()).isEqualTo(Files.readString(picture));
        assertThat(Run.fabric("check", file, tables, "--svg", file).err()).contains("would overwrite");
        assertThat(file).usingCharset(StandardCharsets.UTF_8).hasContent(text);
    }
}
