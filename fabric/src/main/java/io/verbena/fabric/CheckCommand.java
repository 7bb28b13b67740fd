package io.verbena.fabric;

import io.verbena.fabric.check.CheckReport;
import io.verbena.fabric.check.SvgDiagram;
import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.FabricException;
import io.verbena.fabric.text.IbnetdiscoverReader;
import io.verbena.fabric.text.LftReader;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fabric check}. */
@Command(
        name = "check",
        description = "Finds unreachable LIDs, loops, longer paths and credit loops, and reports link loads.")
final class CheckCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILE TABLES",
            arity = "1..2",
            hideParamSyntax = true,
            description = "The output of ibnetdiscover; and tables from fabric route, dump_fts or OpenSM.")
    List<Path> files = new ArrayList<>();

    @Option(
            names = "--svg",
            arity = "0..1",
            paramLabel = "PICTURE",
            description =
                    "Draw the fabric, coloured by load. With no file name, the picture is printed in place of the report.")
    @Nullable
    String picture;

    private final OutputStream out;

    CheckCommand(OutputStream out) {
        this.out = out;
    }

    @Override
    public Integer call() throws IOException {
        if (files.size() == 1 && picture != null && !picture.isEmpty()) {
            // In "--svg FILE TABLES" the option has no value.
            files.addFirst(Path.of(picture));
            picture = "";
        }
        if (files.size() != 2) {
            throw new FabricException("check needs two files.", "Write fabric check FILE TABLES.");
        }
        Fabric fabric = IbnetdiscoverReader.read(files.getFirst());
        CheckReport report = new CheckReport(LftReader.read(files.getLast(), fabric));
        if (picture != null && picture.isEmpty()) {
            out.write(SvgDiagram.draw(fabric, report.allToAll()).getBytes(StandardCharsets.UTF_8));
        } else {
            if (picture != null) {
                save(Path.of(picture), SvgDiagram.draw(fabric, report.allToAll()));
            }
            // A PrintStream would hide a failure to write.
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            report.print(new PrintStream(text, true, StandardCharsets.UTF_8));
            text.writeTo(out);
        }
        return report.isSound() ? 0 : 1;
    }

    private void save(Path target, String svg) throws IOException {
        for (Path input : files) {
            if (Files.exists(target) && Files.isSameFile(target, input)) {
                throw new FabricException(
                        "The picture would overwrite " + input + ".", "Give --svg another file name.");
            }
        }
        try (OutputStream file = new FileOutputStream(target.toFile())) {
            file.write(svg.getBytes(StandardCharsets.UTF_8));
        }
    }
}
