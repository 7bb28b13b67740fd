package io.verbena.runtime.dynamic;

import io.verbena.mca.Settings;
import io.verbena.platform.wireup.LauncherService;
import io.verbena.platform.wireup.WireUp;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.job.ProcessContext;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The names under which ports are published. mpirun keeps those of its own jobs. A global name, and any name in a job
 * that has no mpirun, is a file that only this user can read.
 */
public final class NameService {
    private static final String GLOBAL_HINT = "ompi_global_scope";

    private final WireUp wireUp;
    private final Settings settings;
    private final Predicate<String> isOpen;
    private final Map<Path, String> ownFiles = new HashMap<>();

    /** @param isOpen tells whether a port still answers */
    NameService(ProcessContext context, Predicate<String> isOpen) {
        wireUp = context.wireUp();
        settings = context.settings();
        this.isOpen = isOpen;
    }

    public void publish(String name, String port, Map<String, String> hints) {
        List<String> answer = isGlobal(hints) ? null : ask(LauncherService.PUBLISH, name, port);
        if (answer == null ? !create(fileOf(name), port) : !isYes(answer)) {
            throw new MpiError(ErrorClass.SERVICE, "the name \"" + name + "\" is published already");
        }
    }

    public void unpublish(String name, String port) {
        if (!isYes(ask(LauncherService.UNPUBLISH, name, port)) && !remove(fileOf(name), port)) {
            throw new MpiError(ErrorClass.SERVICE, "the name \"" + name + "\" is not published for that port");
        }
    }

    public String lookUp(String name, Map<String, String> hints) {
        List<String> answer = isTrue(hints.get(GLOBAL_HINT)) ? null : ask(LauncherService.LOOK_UP, name);
        String port = answer != null && isYes(answer) ? answer.get(1) : read(fileOf(name));
        if (port == null) {
            throw new MpiError(
                    ErrorClass.NAME,
                    "the name \"" + name + "\" is not published; a job of another mpirun must publish it with --mca "
                            + DynamicDeclarations.GLOBAL_NAMES.name() + " true");
        }
        return port;
    }

    /** Withdraws this process's global names. mpirun forgets the others when their job ends. */
    void close() {
        Map.copyOf(ownFiles).forEach(this::remove);
    }

    private boolean isGlobal(Map<String, String> hints) {
        return hints.containsKey(GLOBAL_HINT)
                ? isTrue(hints.get(GLOBAL_HINT))
                : settings.get(DynamicDeclarations.GLOBAL_NAMES);
    }

    private static boolean isTrue(@Nullable String hint) {
        return "true".equalsIgnoreCase(hint) || "1".equals(hint);
    }

    private @Nullable List<String> ask(LauncherService service, String... arguments) {
        if (String.join("", arguments).indexOf('\0') >= 0) {
            throw new MpiError(ErrorClass.ARG, "a service name or port name must not hold a NUL character");
        }
        return wireUp.ask(service, List.of(arguments));
    }

    private static boolean isYes(@Nullable List<String> answer) {
        return answer != null && answer.getFirst().equals(LauncherService.YES);
    }

    private Path fileOf(String name) {
        return Path.of(settings.get(DynamicDeclarations.NAME_DIRECTORY))
                .resolve("name-" + UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8)));
    }

    /** The file appears whole or not at all. One that a dead job has left, whose port no longer answers, gives way. */
    private boolean create(Path file, String port) {
        String earlier = read(file);
        if (earlier != null && !ownFiles.containsKey(file) && !isOpen.test(earlier)) {
            remove(file, earlier);
        }
        try {
            Path directory = Files.createDirectories(Objects.requireNonNull(file.getParent()));
            // A temporary file is readable by its owner alone, as the key in a port's name needs.
            Path draft = Files.createTempFile(directory, ".draft-", "");
            try {
                Files.createLink(file, Files.writeString(draft, port));
            } finally {
                Files.delete(draft);
            }
            ownFiles.put(file, port);
            return true;
        } catch (IOException e) {
            if (Files.exists(file)) {
                return false;
            }
            throw unusable(e);
        }
    }

    private static @Nullable String read(Path file) {
        try {
            return Files.isRegularFile(file) ? Files.readString(file) : null;
        } catch (NoSuchFileException justWithdrawn) {
            return null;
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    private boolean remove(Path file, String port) {
        try {
            ownFiles.remove(file, port);
            return port.equals(read(file)) && Files.deleteIfExists(file);
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    private static MpiError unusable(IOException cause) {
        return new MpiError(
                ErrorClass.SERVICE,
                "the directory of published names cannot be used (" + cause + "); set "
                        + DynamicDeclarations.NAME_DIRECTORY.name() + " to a writable one",
                cause);
    }
}
