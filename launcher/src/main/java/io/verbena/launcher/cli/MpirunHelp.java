package io.verbena.launcher.cli;

import io.verbena.launcher.flag.MpirunFlag;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** What {@code mpirun --help} prints. */
final class MpirunHelp {
    private MpirunHelp() {}

    static String text() {
        CommandSpec command = CommandSpec.create().name("mpirun");
        command.parser().separator(" ");
        command.usageMessage()
                .sortOptions(false)
                .width(110)
                .customSynopsis("mpirun [OPTIONS] PROGRAM [ARGUMENTS] [ : [OPTIONS] PROGRAM [ARGUMENTS] ]...")
                .description(
                        "",
                        "Starts an MPI job. PROGRAM is one of:",
                        "  java [JVM OPTIONS] -cp PATH CLASS   a JDK 25, with the library added",
                        "  [JVM OPTIONS] FILE.java             compiled once, then run",
                        "  [JVM OPTIONS] FILE.jar",
                        "  any other command",
                        "")
                .footer(
                        "",
                        "Every option takes one dash or two. So do the other options of Open MPI 4.1 and 5.0, such as --display,",
                        "--output and --runtime-options; one that has no effect here says so.",
                        "Example: mpirun -np 4 -Xmx1g examples/Heat.java");
        for (MpirunFlag flag : MpirunFlag.values()) {
            command.addOption(OptionSpec.builder(flag.spellings().toArray(String[]::new))
                    .type(flag.arity() == 0 ? boolean.class : String.class)
                    .paramLabel(flag.label)
                    .description(flag.help)
                    .hidden(flag.help.isEmpty())
                    .build());
        }
        return new CommandLine(command).getUsageMessage(CommandLine.Help.Ansi.OFF);
    }
}
