package io.verbena.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutputSinkTest {
    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
    private final OutputSink sink = new OutputSink(screen, false);
    private final OutputSink.Source one = new OutputSink.Source(null, false);
    private final OutputSink.Source other = new OutputSink.Source(null, false);

    private String after(OutputSink.Source source, String text, int ticks) throws IOException {
        sink.write(source, text.getBytes(StandardCharsets.UTF_8));
        for (int i = 0; i < ticks; i++) {
            sink.tick();
        }
        sink.flush();
        return screen.toString(StandardCharsets.UTF_8);
    }

    @Test
    void othersWaitForTheEndOfAnOpenLine() throws IOException {
        assertThat(after(one, "name? ", 2)).isEqualTo("name? ");
        assertThat(after(other, "news\n", 20)).isEqualTo("name? ");
        assertThat(after(one, "A", 0)).isEqualTo("name? A");
        assertThat(after(one, "da\nnext", 0)).isEqualTo("name? Ada\nnews\n");
    }

    @Test
    void aLineThatIsBrokenOffIsWrittenAgainWhole() throws IOException {
        after(one, "solving... ", 2);
        assertThat(after(other, "news\n", 50)).isEqualTo("solving... \nnews\n");
        assertThat(after(one, "done\n", 0)).isEqualTo("solving... \nnews\nsolving... done\n");
    }

    @Test
    void onlyTheLastDrawingOfAProgressLineIsWrittenAgain() throws IOException {
        after(one, "\r1%\r2", 2);
        after(other, "news\n", 50);
        assertThat(after(one, "0%", 2)).isEqualTo("\r1%\r2\nnews\n\r20%");
    }

    @Test
    void whatARanksBufferHasCutIsNoPrompt() throws IOException {
        assertThat(after(one, "a".repeat(4092) + "\ncut", 100)).endsWith("\n");
        assertThat(after(other, "b".repeat(5000), 100)).endsWith("\n");
    }

    @Test
    void everyLineAppearsWholeAndInOrderHoweverItIsCut() throws IOException {
        Random random = new Random(1);
        List<OutputSink.Source> sources = List.of(one, other, new OutputSink.Source(null, false));
        List<String> texts = IntStream.range(0, 3)
                .mapToObj(id -> IntStream.range(0, 500)
                        .mapToObj(line -> "<" + id + " " + line + ">\n")
                        .collect(Collectors.joining()))
                .toList();
        int[] sent = new int[3];
        while (IntStream.of(sent).sum() < 3 * texts.getFirst().length()) {
            int id = random.nextInt(3);
            int end = Math.min(texts.get(id).length(), sent[id] + 1 + random.nextInt(20));
            after(
                    sources.get(id),
                    texts.get(id).substring(sent[id], end),
                    random.nextInt(10) == 0 ? 50 : random.nextInt(3));
            sent[id] = end;
        }
        List<String> lines = after(one, "", 0).lines().toList();
        assertThat(lines).allMatch(line -> line.matches("<(\\d( (\\d+>?)?)?)?"));
        for (int id = 0; id < 3; id++) {
            String start = "<" + id;
            assertThat(lines.stream()
                            .filter(line -> line.startsWith(start) && line.endsWith(">"))
                            .distinct())
                    .containsExactlyElementsOf(texts.get(id).lines().toList());
        }
    }
}
