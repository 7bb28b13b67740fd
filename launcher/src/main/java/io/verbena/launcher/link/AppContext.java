package io.verbena.launcher.link;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One program of a job, as the daemons start it.
 *
 * @param words the command, in which {@link #PRELOAD_ROOT} stands for the directory of the files that mpirun has sent
 * @param directory the absolute working directory
 * @param start where the ranks start, given that directory
 * @param searchPath directories to search for the command before {@code PATH}, separated by colons
 * @param environment variables for this app context alone
 * @param edits changes to the variables that the ranks would otherwise have
 * @param preloaded names, in the working directory, of files sent under {@link #PRELOADED}
 */
public record AppContext(
        List<String> words,
        String directory,
        Start start,
        String searchPath,
        Map<String, String> environment,
        List<Edit> edits,
        List<String> preloaded)
        implements Serializable {
    /** No argument of a real command can hold this character. */
    public static final String PRELOAD_ROOT = "\0";

    /** Where, among the files sent, those of {@code --preload-files} are. */
    public static final String PRELOADED = "preloaded/";

    /** Where the ranks start. */
    public enum Start {
        THERE,
        THERE_OR_AT_HOME,
        IN_SESSION_DIRECTORY
    }

    /** Adds an item to the list in a variable, or with no item removes the variable. */
    public record Edit(
            String name, String separator, @Nullable String item, boolean first) implements Serializable {
        void applyTo(Map<String, String> variables) {
            String old = variables.remove(name);
            if (item != null) {
                variables.put(
                        name,
                        old == null || old.isEmpty() ? item : first ? item + separator + old : old + separator + item);
            }
        }
    }

    /** The variables of the job, with this app context's own over them. */
    public Map<String, String> environmentOver(Map<String, String> job) {
        Map<String, String> all = new HashMap<>(job);
        addEnvironmentTo(all);
        return all;
    }

    public void addEnvironmentTo(Map<String, String> variables) {
        variables.putAll(environment);
        for (Edit edit : edits) {
            edit.applyTo(variables);
        }
    }

    public AppContext withWords(List<String> command) {
        return new AppContext(command, directory, start, searchPath, environment, edits, preloaded);
    }
}
