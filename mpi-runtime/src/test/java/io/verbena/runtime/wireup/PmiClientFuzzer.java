package io.verbena.runtime.wireup;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.wireup.LauncherService;
import io.verbena.platform.wireup.WireUp;
import io.verbena.spi.job.BusinessCard;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;

/** Plays the input to a rank as its launcher's answers, through wire-up and the reading of a peer's card. */
public final class PmiClientFuzzer implements PmiLink {
    private final ByteArrayInputStream answers;

    private PmiClientFuzzer(byte[] input) {
        answers = new ByteArrayInputStream(input);
    }

    public static void fuzzerTestOneInput(byte[] input) {
        try {
            WireUp client = PmiClient.ofDaemon(new PmiClientFuzzer(input), "a");
            client.hostOf(client.rank());
            client.put("card", new byte[4]);
            client.fence();
            BusinessCard.decode(client.get(0, "card"));
            client.ask(LauncherService.LOOK_UP, List.of("name"));
            client.finish();
        } catch (VerbenaException clear) {
            // The right answer to most inputs.
        }
    }

    @Override
    public void write(byte[] bytes) {}

    @Override
    public int read(byte[] into) throws IOException {
        return answers.read(into);
    }

    @Override
    public void close() {}
}
