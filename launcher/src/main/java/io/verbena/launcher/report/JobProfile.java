package io.verbena.launcher.report;

import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.report.DiagnosisParams;
import io.verbena.platform.report.RankProfile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The profiles of the first job's ranks. A rank's later profile replaces its earlier. */
public final class JobProfile {
    private final Path file;
    private final String command;
    private final Map<Integer, RankProfile> profiles = new TreeMap<>();

    private JobProfile(Path file, String command) {
        this.file = file;
        this.command = command;
    }

    /** Null unless one is wanted. A file that cannot be written is refused now, not after hours of running. */
    public static @Nullable JobProfile ifWanted(Settings settings, List<String> command) {
        String name = settings.get(DiagnosisParams.PROFILE);
        if (name.isEmpty()) {
            return null;
        }
        Path file = Path.of(name).toAbsolutePath();
        Path folder = file.getParent();
        if (!name.toLowerCase(Locale.ROOT).matches("(?s).*\\.html?")) {
            // It may be the program, after a --profile with no file.
            throw new VerbenaException(
                    "the profile's name must end in .html, but it is \"" + name + "\".",
                    "Write, for example, --profile job.html.");
        }
        if (folder == null || Files.isDirectory(file) || !Files.isWritable(Files.exists(file) ? file : folder)) {
            throw new VerbenaException(
                    "the profile " + file + " cannot be written.",
                    "Name a file in a directory that exists and is yours.");
        }
        return new JobProfile(file, String.join(" ", command));
    }

    public void add(int rank, RankProfile profile) {
        profiles.put(rank, profile);
    }

    /** Writes the page. Returns false, and leaves the file alone, if no rank has reported. */
    public boolean write(int ranks) {
        if (profiles.isEmpty()) {
            return false;
        }
        try {
            Files.writeString(file, new ProfilePage(command, ranks, profiles).html());
            return true;
        } catch (IOException e) {
            throw new VerbenaException(
                    "the profile cannot be written: " + e, "Check the space in " + file.getParent() + ".", e);
        }
    }
}
