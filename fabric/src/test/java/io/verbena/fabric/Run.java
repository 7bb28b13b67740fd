package io.verbena.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** One run of the command. */
record Run(int status, String out, String err) {
    static Run fabric(Object... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = FabricCommand.run(
                Arrays.stream(args).map(Object::toString).toArray(String[]::new),
                out,
                new PrintStream(err, true, StandardCharsets.UTF_8));
        return new Run(status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    /** Returns the output of a run that must have succeeded. */
    String output() {
        assertThat(status).as("%s%s", out, err).isZero();
        return out;
    }

    /** The busiest link's flows in the four rows of a check's report. */
    List<Integer> peaks() {
        List<Integer> peaks = Pattern.compile("(?:base|all) LIDs +(\\d+)")
                .matcher(out)
                .results()
                .map(row -> Integer.valueOf(row.group(1)))
                .toList();
        assertThat(peaks).as("%s%s", out, err).hasSize(4);
        return peaks;
    }
}
