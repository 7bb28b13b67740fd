package io.verbena.launcher.job;

import io.verbena.launcher.link.RmlMessage;
import io.verbena.mca.VerbenaException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The files of {@code --output-filename}. mpirun writes them all, so they are in one place on any cluster. */
final class OutputFiles {
    private final Path directory;
    private final boolean copied;
    private final boolean perJob;
    private final Set<Path> begun = new HashSet<>();

    OutputFiles(String option) {
        int colon = option.lastIndexOf(':');
        List<String> modifiers = Arrays.asList(
                option.substring(colon + 1).toLowerCase(Locale.ROOT).split(",", -1));
        boolean modified = colon > 0 && List.of("nocopy", "nojobid").containsAll(modifiers);
        directory = Path.of(modified ? option.substring(0, colon) : option);
        copied = !(modified && modifiers.contains("nocopy"));
        perJob = !(modified && modifiers.contains("nojobid"));
        try {
            Files.createDirectories(directory.toAbsolutePath());
        } catch (IOException e) {
            throw new VerbenaException(
                    "the directory of --output-filename cannot be created: " + e, "Name another.", e);
        }
    }

    /** Tells whether the output is shown as well. */
    boolean isCopied() {
        return copied;
    }

    /** Opens the file each time, since a job can have more ranks than a process has descriptors. */
    void write(RmlMessage.Output output, boolean error, int jobSize) throws IOException {
        String rank = Integer.toString(output.rank());
        Path folder = directory
                .resolve(perJob ? Integer.toString(output.job()) : "")
                .resolve("rank." + "0".repeat(Integer.toString(jobSize).length() - rank.length()) + rank);
        Path file = folder.resolve(error ? "stderr" : "stdout");
        boolean first = begun.add(file);
        if (first) {
            Files.createDirectories(folder);
        }
        try (OutputStream out = new FileOutputStream(file.toFile(), !first)) {
            out.write(output.bytes());
        }
    }
}
