package io.verbena.system.data;

import io.verbena.junit.Launch;
import io.verbena.junit.Launches;
import io.verbena.junit.MpiTest;
import io.verbena.system.harness.EveryTransport;
import java.util.List;

/** Datatypes, windows and files, in one job for each transport, since starting it costs more than the checks. */
@MpiTest(ranks = 4, threadMultiple = true, launches = DataTest.Rows.class)
class DataTest implements DatatypeChecks, WindowChecks, EpochChecks, FileChecks, FileViewChecks {
    /** The optimizing compiler takes as long as the checks, so of the host's rows only {@code sm} has it. */
    public static final class Rows implements Launches {
        private static final List<String> QUICK = List.of("tcp", "mixed", "ucx-sm", "ucx-tcp");

        @Override
        public List<Launch> of(Class<?> testClass) {
            return new EveryTransport()
                    .of(testClass).stream()
                            .map(row -> QUICK.contains(row.name()) ? row.jvmOption("-XX:TieredStopAtLevel=1") : row)
                            .toList();
        }
    }
}
