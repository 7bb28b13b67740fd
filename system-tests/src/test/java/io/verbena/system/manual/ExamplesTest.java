package io.verbena.system.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Testbed;
import io.verbena.system.install.Pages;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
    @Test
    void heatGivesTheSameAnswerAtAnyNumberOfRanks(@TempDir Path folder) throws IOException {
        Path picture = folder.resolve("plate.png");
        List<String> alone = figures(run(1, "Heat", "--size", "100", "--steps", "200"));
        assertThat(alone).hasSizeGreaterThan(2).last().asString().matches("Mean temperature \\d\\d?\\.\\d+");
        assertThat(figures(run(3, "Heat", "--size", "100", "--steps", "200", "--png", picture.toString())))
                .isEqualTo(alone);
        assertThat(figures(run(16, "Heat", "--size", "100", "--steps", "200"))).isEqualTo(alone);
        BufferedImage plate = ImageIO.read(picture.toFile());
        assertThat(plate.getWidth()).isEqualTo(100);
        assertThat(plate.getRGB(30, 30)).isNotEqualTo(plate.getRGB(99, 0));
    }

    @Test
    void theShortExamplesRun() {
        assertThat(run(3, "Ring", "5")).containsExactly("The token made 15 hops in 5 laps of 3 ranks");
        assertThat(run(3, "Pi")).containsExactly("Pi is about 3.1415926536");
    }

    @Test
    void theTutorialQuotesItsExamples() throws IOException {
        StringBuilder sources = new StringBuilder();
        for (String name : List.of("Greetings", "Stencil", "SampleSort", "Sweep")) {
            sources.append(Files.readString(Testbed.ROOT.resolve("examples/tutorial/" + name + ".java")));
        }
        assertThat(Pages.blocks("docs/tutorial.md", "java"))
                .isNotEmpty()
                .allSatisfy(quote -> assertThat(sources).containsIgnoringWhitespaces(quote));
    }

    @Test
    void theSurvivorLosesRanksAndReachesTheSameAnswer() {
        String example = Testbed.ROOT.resolve("examples/Survivor.java").toString();
        List<String> ends = Stream.of(
                        List.of("-np", "2", example), List.of("-np", "4", example, "2", "350", "0", "1500"))
                .map(words -> Command.mpirun("--with-ft", "ulfm")
                        .with(words.toArray(String[]::new))
                        .run()
                        .assertFailed(0)
                        .out())
                .toList();
        assertThat(ends.getLast()).endsWith("on 2 ranks\n").isEqualTo(ends.getFirst());
    }

    private static List<String> figures(List<String> lines) {
        return lines.stream()
                .filter(line -> !line.startsWith("Solved") && !line.startsWith("Wrote"))
                .toList();
    }

    private static List<String> run(int ranks, String example, String... arguments) {
        return Command.mpirun(
                        "-np",
                        "" + ranks,
                        Testbed.ROOT.resolve("examples/" + example + ".java").toString())
                .with(arguments)
                .run()
                .assertHealthy()
                .outLines();
    }
}
