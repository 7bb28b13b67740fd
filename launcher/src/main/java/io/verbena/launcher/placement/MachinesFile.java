package io.verbena.launcher.placement;

import io.verbena.mca.VerbenaException;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;

/** MPJ Express's list of hosts, one on each line. Each line gets an equal block of ranks. */
public final class MachinesFile {
    private MachinesFile() {}

    /** Returns the value for {@code --host} that places so many ranks. */
    public static String hosts(Path file, int ranks) {
        List<HostfileLine> lines = HostfileLine.readAll(file);
        if (lines.isEmpty()) {
            throw new VerbenaException(file + " names no machine.", "Write one name or address on each line.");
        }
        StringJoiner hosts = new StringJoiner(",");
        for (int i = 0; i < lines.size(); i++) {
            HostfileLine line = lines.get(i);
            if (line.words().size() > 1 || !line.words().getFirst().matches("[\\w.@-]+")) {
                throw new VerbenaException(
                        line.where() + ": \"" + String.join(" ", line.words()) + "\" is not the name of one machine.",
                        "Write one name or address on each line, or use mpirun --hostfile.");
            }
            int share = ranks / lines.size() + (i < ranks % lines.size() ? 1 : 0);
            if (share > 0) {
                hosts.add(line.words().getFirst() + ":" + share);
            }
        }
        return hosts.toString();
    }
}
