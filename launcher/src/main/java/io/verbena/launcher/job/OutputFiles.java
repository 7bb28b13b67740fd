package io.verbena.launcher.job;

import io.verbena.launcher.flag.FlagValues;
import io.verbena.launcher.flag.MpirunFlag;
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
import org.jspecify.annotations.Nullable;

/** The files of {@code --output-filename} and {@code --output}. mpirun writes them all, so they are in one place on any cluster. */
final class OutputFiles {
    private final Path directory;
    private final boolean copied;
    private final boolean perJob;

    /** What the names of the files start with, if they lie side by side and not in a folder for each rank. */
    private final @Nullable String stem;

    private final Set<Path> begun = new HashSet<>();

    private OutputFiles(String option, boolean flat, boolean nocopy) {
        int colon = option.lastIndexOf(':');
        List<String> modifiers = Arrays.asList(
                option.substring(colon + 1).toLowerCase(Locale.ROOT).split(",", -1));
        boolean modified = colon > 0 && List.of("nocopy", "nojobid").containsAll(modifiers);
        Path path = Path.of(modified ? option.substring(0, colon) : option);
        directory = flat ? path.resolveSibling(".") : path;
        stem = flat ? path.toFile().getName() : null;
        copied = !nocopy && !(modified && modifiers.contains("nocopy"));
        perJob = !(modified && modifiers.contains("nojobid"));
        try {
            Files.createDirectories(directory.toAbsolutePath());
        } catch (IOException e) {
            throw new VerbenaException("the directory for the output cannot be created: " + e, "Name another.", e);
        }
    }

    static @Nullable OutputFiles ifWanted(FlagValues flags) {
        String stem = flags.value(MpirunFlag.OUTPUT_STEM);
        String option = stem != null ? stem : flags.value(MpirunFlag.OUTPUT_FILENAME);
        if (stem != null && flags.has(MpirunFlag.OUTPUT_FILENAME)) {
            throw new VerbenaException("the output is sent both to a directory and to files.", "Keep one of the two.");
        }
        return option == null ? null : new OutputFiles(option, stem != null, flags.has(MpirunFlag.OUTPUT_NOCOPY));
    }

    /** Tells whether the output is shown as well. */
    boolean isCopied() {
        return copied;
    }

    /** Opens the file each time, since a job can have more ranks than a process has descriptors. */
    void write(RmlMessage.Output output, boolean error, int jobSize) throws IOException {
        String rank = Integer.toString(output.rank());
        String padded = "0".repeat(Integer.toString(jobSize).length() - rank.length()) + rank;
        Path file = directory.resolve(
                stem != null
                        ? stem + "." + output.job() + "." + padded + (error ? ".err" : ".out")
                        : (perJob ? output.job() + "/" : "") + "rank." + padded + (error ? "/stderr" : "/stdout"));
        boolean first = begun.add(file);
        if (first) {
            Files.createDirectories(file.resolveSibling(".").normalize().toAbsolutePath());
        }
        try (OutputStream out = new FileOutputStream(file.toFile(), !first)) {
            out.write(output.bytes());
        }
    }
}
