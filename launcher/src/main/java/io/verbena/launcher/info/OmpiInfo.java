package io.verbena.launcher.info;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.verbena.launcher.doctor.Doctor;
import io.verbena.mca.Settings;
import io.verbena.mca.SettingsLoader;
import io.verbena.mca.VerbenaException;
import io.verbena.mca.catalog.Catalog;
import io.verbena.mca.catalog.Validation;
import java.io.IOException;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** The command {@code ompi_info}: what is installed, what can run here, and what every parameter is set to. */
public final class OmpiInfo {
    private OmpiInfo() {}

    /** Runs the command. */
    public static void main(String[] args) {
        System.exit(run(
                args,
                new SettingsLoader(),
                new PrintWriter(System.out, false, UTF_8),
                new PrintWriter(System.err, true, UTF_8)));
    }

    /** Runs the command on the given sources of settings, and returns its exit status. */
    static int run(String[] args, SettingsLoader sources, PrintWriter out, PrintWriter err) {
        InfoOptions options = new InfoOptions();
        CommandLine parser = new CommandLine(options).setExpandAtFiles(false).setOverwrittenOptionsAllowed(true);
        try {
            parser.parseArgs(args);
            if (options.help) {
                parser.usage(out);
            } else if (options.hosts != null || options.hostfile != null) {
                return new ProcessBuilder(options.doctorCommand())
                        .inheritIO()
                        .start()
                        .onExit()
                        .join()
                        .exitValue();
            } else if (options.doctor) {
                return Doctor.run(options.catalog(), options.addTo(sources), out);
            } else {
                report(options, sources, out, err);
            }
            return 0;
        } catch (ParameterException e) {
            err.println("ompi_info: " + e.getMessage() + "\n  Fix:   See ompi_info --help.");
            return 1;
        } catch (VerbenaException | IOException e) {
            err.println("ompi_info: " + e.getMessage());
            return 1;
        } finally {
            out.flush();
        }
    }

    private static void report(InfoOptions options, SettingsLoader sources, PrintWriter out, PrintWriter err) {
        Catalog catalog = options.catalog();
        if (options.markdown) {
            out.print(ParameterPage.render(catalog));
            return;
        }
        Settings settings = options.addTo(sources).load();
        for (String warning : Validation.check(settings, catalog)) {
            err.println("ompi_info: warning: " + warning);
        }
        InfoFormat format = options.parsable ? new ParsableFormat(out) : new PlainFormat(out);
        new InfoReport(options, catalog, settings, format).print();
    }
}
