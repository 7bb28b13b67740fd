package io.verbena.junit;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What a rank says of a command, as a marked line on its standard output. */
record TestReport(int command, int rank, Kind kind, String text) {
    private static final String MARK = "@mpi-junit ";

    /** A test's own output may come before it on the line, and may hold the mark too. */
    static final Pattern LINE = Pattern.compile(MARK + "(\\d+) (\\d+) ([A-Z]+) ([A-Za-z0-9+/=]*)$");

    enum Kind {
        PASSED,
        FAILED,
        SKIPPED,
        /** Not finished; the text is the stack of the test's thread. */
        BUSY,
        /** Says nothing. If JUnit's JVM has died, writing it ends a job that a {@link Launch}'s own command started. */
        ALIVE
    }

    String line() {
        return MARK + command + " " + rank + " " + kind + " "
                + Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Takes a match of {@link #LINE}. */
    static TestReport of(MatchResult line) {
        return new TestReport(
                Integer.parseInt(line.group(1)),
                Integer.parseInt(line.group(2)),
                Kind.valueOf(line.group(3)),
                new String(Base64.getDecoder().decode(line.group(4)), StandardCharsets.UTF_8));
    }
}
