package io.verbena.launcher;

import io.verbena.launcher.placement.HeapShare;
import io.verbena.launcher.program.Api;
import io.verbena.launcher.program.Installation;
import io.verbena.launcher.program.JavaCommand;
import io.verbena.launcher.program.RankJvm;
import io.verbena.mca.SettingsLoader;
import io.verbena.mca.VerbenaException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Prints the command that {@code bin/mpijava} then executes, each word ended by a NUL. The script does the executing so
 * that the rank keeps its process id and the descriptors that srun or Hydra gave it.
 */
public final class Mpijava {
    private Mpijava() {}

    public static void main(String[] arguments) {
        try {
            if (arguments.length == 0) {
                throw new VerbenaException(
                        "no program was given.", "Give it java's arguments, a source file or a jar.");
            }
            List<String> words = new ArrayList<>(List.of(JavaCommand.JAVA));
            boolean namesApi = arguments.length > 2 && arguments[0].equals("--api");
            words.addAll(List.of(arguments).subList(namesApi ? 2 : 0, arguments.length));
            SettingsLoader settings = new SettingsLoader(System.getenv(), System.getProperties());
            if (namesApi) {
                settings.mca(Api.CHOICE.name(), arguments[1]);
            }
            Path directory = Path.of("").toAbsolutePath();
            Map<String, String> environment = new HashMap<>(System.getenv());
            Installation.restoreVariables(environment);
            String size = first(environment, "1", "PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS");
            int here = HeapShare.ranksOnHost(environment);
            List<String> command = RankJvm.command(
                    JavaCommand.parse(words, directory),
                    directory,
                    environment,
                    settings.load(),
                    here,
                    !size.equals(Integer.toString(here)));
            command = RankJvm.forRank(
                    command, first(environment, "0", "PMI_RANK", "PMIX_RANK", "OMPI_COMM_WORLD_RANK"), size);
            System.out.print(String.join("\0", command) + "\0");
            System.out.flush();
        } catch (VerbenaException e) {
            System.err.println("mpijava: " + e.getMessage());
        }
    }

    private static String first(Map<String, String> environment, String otherwise, String... names) {
        for (String name : names) {
            String value = environment.get(name);
            if (value != null) {
                return value;
            }
        }
        return otherwise;
    }
}
