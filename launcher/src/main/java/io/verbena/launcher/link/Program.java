package io.verbena.launcher.link;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the ranks of one part of a job run.
 *
 * @param words the command, in which {@link #SHIPPED} stands for the directory of the files that mpirun has sent
 * @param directory the absolute working directory
 * @param directoryRequired if false, a host that lacks the directory uses the user's home
 * @param searchPath directories to search for the command before {@code PATH}, separated by colons
 * @param environment variables for this part alone
 * @param preloaded names, in the working directory, of files sent under {@link #PRELOADED}
 */
public record Program(
        List<String> words,
        String directory,
        boolean directoryRequired,
        String searchPath,
        Map<String, String> environment,
        List<String> preloaded)
        implements Serializable {
    /** No argument of a real command can hold this character. */
    public static final String SHIPPED = "\0";

    /** Where, among the files sent, those of {@code --preload-files} are. */
    public static final String PRELOADED = "preloaded/";

    /** The variables of the job, with this part's own over them. */
    public Map<String, String> environmentOver(Map<String, String> job) {
        Map<String, String> all = new HashMap<>(job);
        all.putAll(environment);
        return all;
    }
}
