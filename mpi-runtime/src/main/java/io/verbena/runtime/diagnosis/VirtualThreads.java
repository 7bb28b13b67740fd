package io.verbena.runtime.diagnosis;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists the virtual threads, which the JDK shows nowhere but in a dump to a file. */
final class VirtualThreads {
    private static final Pattern HEADING = Pattern.compile("#(\\d+) \"(.*)\" virtual\\b ?(\\w*).*");
    private static final List<Entry> UNKNOWN = List.of(new Entry(-1, "", false));

    record Entry(long id, String name, boolean runs) {}

    private VirtualThreads() {}

    /** Leaves out the JDK's own. Where they cannot be listed, one nameless thread stands for them. */
    static List<Entry> list() {
        if ("false".equalsIgnoreCase(System.getProperty("jdk.trackAllThreads"))) {
            return UNKNOWN;
        }
        try {
            Path directory = Files.createTempDirectory("verbena-threads");
            Path dump = directory.resolve("dump").toAbsolutePath();
            try {
                ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                        .dumpThreads(dump.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
                return read(dump);
            } finally {
                Files.deleteIfExists(dump);
                Files.delete(directory);
            }
        } catch (IOException | RuntimeException | LinkageError unavailable) {
            return UNKNOWN;
        }
    }

    private static List<Entry> read(Path dump) throws IOException {
        try (Stream<String> lines = Files.lines(dump)) {
            return lines.map(HEADING::matcher)
                    .filter(Matcher::matches)
                    .filter(heading -> !heading.group(2).matches("(Read-|Write-|Sub)Poller.*"))
                    .map(heading -> new Entry(
                            Long.parseLong(heading.group(1)),
                            heading.group(2),
                            heading.group(3).equals("RUNNABLE")))
                    .toList();
        }
    }
}
