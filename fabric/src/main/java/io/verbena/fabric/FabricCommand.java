package io.verbena.fabric;

import io.verbena.fabric.model.FabricException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The command {@code fabric}. Its exit status is 0, 1 if {@code check} found a fault, or 2 for bad input. */
@Command(
        name = "fabric",
        description = "Computes and checks InfiniBand forwarding tables.",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        usageHelpWidth = 110,
        sortOptions = false,
        separator = " ")
public final class FabricCommand {
    private static final int BAD_INPUT = 2;

    private FabricCommand() {}

    /** Runs the command. */
    public static void main(String[] args) {
        // Unlike System.out, this stream reports a full disk.
        System.exit(run(args, new FileOutputStream(FileDescriptor.out), System.err));
    }

    /** Runs the command, and returns its exit status. */
    public static int run(String[] args, OutputStream out, PrintStream err) {
        CommandLine line = new CommandLine(new FabricCommand())
                .addSubcommand(new RouteCommand(out, err))
                .addSubcommand(new CheckCommand(out))
                .addSubcommand(new TreeCommand(out))
                .setSeparator("=")
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(new PrintWriter(out, true, StandardCharsets.UTF_8))
                .setErr(new PrintWriter(err, true, StandardCharsets.UTF_8))
                .setExecutionExceptionHandler((failure, _, _) -> explain(failure, err));
        line.getCommandSpec()
                .version("fabric (Verbena) " + FabricCommand.class.getPackage().getImplementationVersion());
        return line.execute(args);
    }

    private static int explain(Exception failure, PrintStream err) throws Exception {
        if (failure instanceof IOException) {
            err.println("fabric: " + failure.getMessage()
                    + "\n  Fix:   Check the path, its permissions and the free space.");
        } else if (failure instanceof FabricException) {
            err.println("fabric: " + failure.getMessage());
        } else {
            throw failure;
        }
        return BAD_INPUT;
    }
}
