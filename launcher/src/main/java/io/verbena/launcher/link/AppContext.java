package io.verbena.launcher.link;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One program of a job, as the daemons start it.
 *
 * @param words the command, in which {@link #PRELOAD_ROOT} stands for the directory of the files that mpirun has sent
 * @param directory the absolute working directory
 * @param directoryRequired if false, a host that lacks the directory uses the user's home
 * @param searchPath directories to search for the command before {@code PATH}, separated by colons
 * @param environment variables for this app context alone
 * @param preloaded names, in the working directory, of files sent under {@link #PRELOADED}
 */
public record AppContext(
        List<String> words,
        String directory,
        boolean directoryRequired,
        String searchPath,
        Map<String, String> environment,
        List<String> preloaded)
        implements Serializable {
    /** No argument of a real command can hold this character. */
    public static final String PRELOAD_ROOT = "\0";

    /** Where, among the files sent, those of {@code --preload-files} are. */
    public static final String PRELOADED = "preloaded/";

    /** The variables of the job, with this app context's own over them. */
    public Map<String, String> environmentOver(Map<String, String> job) {
        Map<String, String> all = new HashMap<>(job);
        all.putAll(environment);
        return all;
    }

    public AppContext withWords(List<String> command) {
        return new AppContext(command, directory, directoryRequired, searchPath, environment, preloaded);
    }
}
