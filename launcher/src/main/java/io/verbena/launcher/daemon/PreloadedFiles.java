package io.verbena.launcher.daemon;

import io.verbena.launcher.link.AppContext;
import io.verbena.launcher.link.RmlMessage;
import io.verbena.mca.VerbenaException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;

/** The files that mpirun has sent to this host. */
final class PreloadedFiles {
    private final DaemonContext context;
    private final Path directory;

    PreloadedFiles(DaemonContext context) {
        this.context = context;
        directory = context.reaper().sessionDirectory().resolve("files");
    }

    Path directory() {
        return directory;
    }

    /** A directory for the ranks' own use, which goes with the session directory. */
    Path workingDirectory() {
        try {
            return Files.createDirectories(directory.resolveSibling("work"));
        } catch (IOException e) {
            throw new VerbenaException(
                    "cannot create a working directory: " + e,
                    "Set " + LaunchParams.TEMPORARY_DIRECTORY + " to a directory with more room.",
                    e);
        }
    }

    void store(RmlMessage.FileChunk chunk) {
        Path file = directory.resolve(chunk.path());
        try {
            Files.createDirectories(file.resolveSibling("."));
            Files.write(file, chunk.bytes(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            if (chunk.executable()) {
                Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
            }
            context.send(new RmlMessage.Stored());
        } catch (IOException e) {
            context.fail(new VerbenaException(
                    "a file from mpirun cannot be stored: " + e,
                    "Set " + LaunchParams.TEMPORARY_DIRECTORY + " to a directory with more room.",
                    e));
        }
    }

    /** Copies preloaded files into a working directory, for as long as the job runs. Nothing is overwritten. */
    void placeIn(Path workingDirectory, List<String> names) {
        for (String name : names) {
            Path source = directory.resolve(AppContext.PRELOADED + name);
            Path target = workingDirectory.resolve(name);
            try {
                if (!Files.exists(target)) {
                    copy(source, target);
                }
                if (Files.mismatch(source, target) >= 0) {
                    throw new VerbenaException(
                            target + " exists, and differs from the file to preload.",
                            "Remove it there, or run in another directory with --wdir.");
                }
            } catch (IOException e) {
                throw new VerbenaException(
                        name + " cannot be preloaded into " + workingDirectory + ": " + e,
                        "Give --wdir a writable directory.",
                        e);
            }
        }
    }

    /** The file appears whole or not at all, since hosts that share the directory all try. */
    private void copy(Path source, Path target) throws IOException {
        if (target.toString().contains("\n")) {
            throw new VerbenaException(
                    target + " cannot be preloaded: its path holds a line break.",
                    "Rename the file, or give --wdir another directory.");
        }
        Path folder = Objects.requireNonNull(target.getParent());
        createFolder(folder);
        Path partial = Files.createTempFile(folder, ".verbena-", "");
        try {
            Files.copy(source, partial, StandardCopyOption.REPLACE_EXISTING);
            Files.move(partial, target);
            context.reaper().removeAtEnd(target);
        } catch (FileAlreadyExistsException byAnotherHost) {
            // The caller compares it.
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private void createFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            createFolder(Objects.requireNonNull(folder.getParent()));
            context.reaper().removeAtEnd(Files.createDirectories(folder));
        }
    }
}
