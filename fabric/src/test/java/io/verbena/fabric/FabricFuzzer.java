package io.verbena.fabric;

import io.verbena.fabric.check.Picture;
import io.verbena.fabric.check.Report;
import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.FabricException;
import io.verbena.fabric.model.Tables;
import io.verbena.fabric.route.Offsetting;
import io.verbena.fabric.route.Router;
import io.verbena.fabric.text.DiscoveryReader;
import io.verbena.fabric.text.TablesReader;
import io.verbena.fabric.text.TablesWriter;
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
            Fabric fabric = DiscoveryReader.read(cables);
            check(fabric, Router.route(fabric, input.length % 2 == 0 ? Offsetting.BALANCED : Offsetting.LCM));
            check(fabric, Router.reroute(TablesReader.readEarlier(tables, fabric), Offsetting.BALANCED));
            check(fabric, TablesReader.read(tables, fabric));
        } catch (FabricException clear) {
            // The right answer to most inputs.
        }
    }

    private static void check(Fabric fabric, Tables tables) throws IOException {
        TablesWriter.write(tables, OutputStream.nullOutputStream());
        Report report = new Report(tables);
        report.print(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
        Picture.draw(fabric, report.allToAll());
    }
}
