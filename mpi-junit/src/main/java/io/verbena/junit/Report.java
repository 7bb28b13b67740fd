package io.verbena.junit;

import java.nio.charset.StandardCharsets;
import java.util.Base64;

/** What a rank says of an order, as a marked line on its standard output. */
record Report(int order, int rank, Kind kind, String text) {
    static final String MARK = "@mpi-junit ";

    enum Kind {
        PASSED,
        FAILED,
        SKIPPED,
        /** Not finished; the text is the stack of the test's thread. */
        BUSY,
        /** Says nothing. If JUnit's JVM has died, writing it makes mpirun end the job. */
        ALIVE
    }

    String line() {
        return MARK + order + " " + rank + " " + kind + " "
                + Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }

    static Report parse(String line) {
        String[] words = line.substring(MARK.length()).split(" ", -1);
        return new Report(
                Integer.parseInt(words[0]),
                Integer.parseInt(words[1]),
                Kind.valueOf(words[2]),
                new String(Base64.getDecoder().decode(words[3]), StandardCharsets.UTF_8));
    }
}
