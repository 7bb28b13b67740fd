package io.verbena.launcher.daemon;

import io.verbena.launcher.link.Message;
import io.verbena.launcher.link.Program;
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
final class ShippedFiles {
    private final Site site;
    private final Path directory;

    ShippedFiles(Site site) {
        this.site = site;
        directory = site.guard().directory().resolve("files");
    }

    Path directory() {
        return directory;
    }

    void store(Message.FilePiece piece) {
        Path file = directory.resolve(piece.path());
        try {
            Files.createDirectories(file.resolveSibling("."));
            Files.write(file, piece.bytes(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            if (piece.executable()) {
                Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
            }
            site.send(new Message.Stored());
        } catch (IOException e) {
            site.fail(new VerbenaException(
                    "a file from mpirun cannot be stored: " + e,
                    "Set " + LaunchParams.TEMPORARY_DIRECTORY + " to a directory with more room.",
                    e));
        }
    }

    /** Copies preloaded files into a working directory, for as long as the job runs. Nothing is overwritten. */
    void placeIn(Path workingDirectory, List<String> names) {
        for (String name : names) {
            Path source = directory.resolve(Program.PRELOADED + name);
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
            site.guard().removeAtEnd(target);
        } catch (FileAlreadyExistsException byAnotherHost) {
            // The caller compares it.
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private void createFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            createFolder(Objects.requireNonNull(folder.getParent()));
            site.guard().removeAtEnd(Files.createDirectories(folder));
        }
    }
}
