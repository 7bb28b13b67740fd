package io.verbena.launcher.daemon;

import java.nio.charset.StandardCharsets;
import java.util.Map;

/**
 * Keeps a rank that loads Open MPI's library, as its {@code mpi.jar} does, from running as a job of its own. That library
 * finds no launcher that it knows, and would quietly make every rank the rank 0 of one.
 */
final class ForeignMpi {
    static final String EXPLANATION =
            " has loaded Open MPI's library, with which each rank would run as a job of its own.\n"
                    + "  Fix:   Take Open MPI's mpi.jar off the script's class path, and start the JVM with mpijava. To let such"
                    + " programs run alone, add -x OMPI_MCA_ess_singleton_server=.";

    /** Open MPI reads this only in a process that is about to run alone, and fails with the name if it is no file. */
    private static final String VARIABLE = "OMPI_MCA_ess_singleton_server";

    private static final String NO_FILE =
            "file:/dev/null/Open MPI's mpi.jar or libmpi cannot join a job of Verbena's mpirun";

    private ForeignMpi() {}

    static void refuse(Map<String, String> environment) {
        String own = environment.putIfAbsent(VARIABLE, NO_FILE);
        if (own != null && own.isEmpty()) {
            environment.remove(VARIABLE);
        }
    }

    /** Whether this piece of a rank's standard error holds Open MPI's complaint. */
    static boolean isRefusal(byte[] bytes, int count) {
        return new String(bytes, 0, count, StandardCharsets.ISO_8859_1).contains("--ompi-server " + NO_FILE);
    }
}
