package io.verbena.fabric;

import io.verbena.fabric.check.CheckReport;
import io.verbena.fabric.check.SvgDiagram;
import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.FabricException;
import io.verbena.fabric.model.LftSet;
import io.verbena.fabric.route.MinHopRouter;
import io.verbena.fabric.route.PortOffsetting;
import io.verbena.fabric.text.IbnetdiscoverReader;
import io.verbena.fabric.text.LftReader;
import io.verbena.fabric.text.LftWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Routes and checks the input: the output of ibnetdiscover, a form feed, and forwarding tables. */
public final class FabricFuzzer {
    private static final Path FOLDER = Path.of(System.getProperty("java.io.tmpdir"));

    private FabricFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        String[] parts = (new String(input, StandardCharsets.ISO_8859_1) + "\f").split("\f", 3);
        Path cables = Files.writeString(FOLDER.resolve("fabric"), parts[0], StandardCharsets.ISO_8859_1);
        Path tables = Files.writeString(FOLDER.resolve("tables"), parts[1], StandardCharsets.ISO_8859_1);
        try {
            Fabric fabric = IbnetdiscoverReader.read(cables);
            check(
                    fabric,
                    MinHopRouter.route(fabric, input.length % 2 == 0 ? PortOffsetting.BALANCED : PortOffsetting.LCM));
            check(fabric, MinHopRouter.reroute(LftReader.readEarlier(tables, fabric), PortOffsetting.BALANCED));
            check(fabric, LftReader.read(tables, fabric));
        } catch (FabricException clear) {
            // The right answer to most inputs.
        }
    }

    private static void check(Fabric fabric, LftSet tables) throws IOException {
        LftWriter.write(tables, OutputStream.nullOutputStream());
        CheckReport report = new CheckReport(tables);
        report.print(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
        SvgDiagram.draw(fabric, report.allToAll());
    }
}
