package io.verbena.runtime.dynamic;

import io.verbena.platform.wireup.LauncherService;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.instance.InstanceDeclarations;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One program of a job to spawn.
 *
 * @param words the command and its arguments
 * @param hints the keys of its Info
 */
public record SpawnCommand(List<String> words, int count, Map<String, String> hints) {
    public SpawnCommand {
        if (count < 1) {
            throw new MpiError(ErrorClass.ARG, "maxprocs is " + count + "; it must be positive");
        }
        if (words.getFirst().isEmpty() || (words + hints.toString()).indexOf('\0') >= 0) {
            throw new MpiError(ErrorClass.ARG, "the command is empty, or it or an argument holds a NUL character");
        }
        String handler = hints.get(InstanceDeclarations.INITIAL_ERRHANDLER.name());
        Set<String> handlers =
                InstanceDeclarations.INITIAL_ERRHANDLER.enumerators().keySet();
        if (handler != null && !handlers.contains(handler.toLowerCase(Locale.ROOT))) {
            throw new MpiError(
                    ErrorClass.INFO_VALUE, "mpi_initial_errhandler is \"" + handler + "\", and not one of " + handlers);
        }
    }

    boolean namesHosts() {
        return hint("host") != null || hint("hostfile") != null;
    }

    /** Whether the program will never call Init, so that nothing is to wait for it. */
    boolean isNonMpi() {
        return List.of("true", "yes", "1")
                .contains(hints.getOrDefault("ompi_non_mpi", "").toLowerCase(Locale.ROOT));
    }

    /** This app context of an mpirun command line. */
    List<String> arguments(boolean connects) {
        List<String> arguments = new ArrayList<>(
                List.of("-np", Integer.toString(count), connects ? "-x" : "--unset-env", LauncherService.PARENT_PORT));
        String hosts = hint("host");
        for (String host : hosts == null ? new String[0] : hosts.split(",", -1)) {
            // To mpirun, a bare name means one slot.
            add(arguments, "--host", host.isBlank() || host.contains(":") ? host : host.strip() + ":" + count);
        }
        add(arguments, "--hostfile", absolute(hint("hostfile")));
        add(arguments, "--map-by", hints.getOrDefault("map_by", hosts == null ? null : "node"));
        add(arguments, "--bind-to", hints.get("bind_to"));
        add(arguments, "--wdir", absolute(hints.get("wdir")));
        add(arguments, "--path", hints.get("path"));
        for (String key :
                List.of(InstanceDeclarations.INITIAL_ERRHANDLER.name(), InstanceDeclarations.MEMORY_KINDS.name())) {
            String value = hints.get(key);
            add(arguments, "-x", value == null ? null : "OMPI_MCA_" + key + "=" + value.toLowerCase(Locale.ROOT));
        }
        hints.getOrDefault("env", "")
                .lines()
                .filter(line -> !line.isBlank())
                .forEach(line -> add(arguments, "-x", line));
        add(arguments, "--program-words", Integer.toString(words.size()));
        arguments.add("--");
        arguments.addAll(words);
        return arguments;
    }

    private @Nullable String hint(String key) {
        return hints.getOrDefault(key, hints.get("add-" + key));
    }

    private static @Nullable String absolute(@Nullable String path) {
        return path == null ? null : new File(path).getAbsolutePath();
    }

    private static void add(List<String> arguments, String flag, @Nullable String value) {
        if (value != null) {
            arguments.addAll(List.of(flag, value));
        }
    }
}
