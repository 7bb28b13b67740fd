package io.verbena.system;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.system.harness.Command;
import io.verbena.system.harness.Result;
import io.verbena.system.harness.Testbed;
import io.verbena.system.soak.Crew;
import io.verbena.system.soak.Growth;
import io.verbena.system.soak.Pattern;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import mpi.MPI;
import org.junit.jupiter.api.Test;

/** The soak's command, and that it sees each kind of fault. */
class SoakCommandTest {
    @Test
    void theCommandRunsAndSumsUp() {
        Result result = Command.of(
                        Testbed.ROOT + "/testbed/soak",
                        "--seconds",
                        "1",
                        "--seed",
                        "7",
                        "-np",
                        "2",
                        "--mca",
                        "btl",
                        "self,sm")
                .run();
        assertThat(result.out()).as("%s", result).contains("rank 1: heap KiB", "seed 7: ", "no wrong byte, no hang");
    }

    @Test
    void aWrongByteIsNamed() {
        MemorySegment found = Pattern.of(3, 1001);
        found.set(JAVA_BYTE, 1000, (byte) ~found.get(JAVA_BYTE, 1000));
        assertThatThrownBy(() -> Pattern.check(Pattern.of(3, 1001), found, "a test"))
                .hasMessageStartingWith("WRONG BYTE 1000 of 1001");
    }

    @Test
    void leaksAndAHangAreReported() {
        Result result = Command.mpirun("-np", "2").java(Faulty.class).run();
        assertThat(result.out()).contains("HEAP, NATIVE, MAPPED, DESCRIPTORS");
        result.assertFailed(1, "HANG", "thread 0 of rank 0", "at io.verbena.system.soak.Traffic.step");
    }

    /** Rank 0 leaks, and rank 1 takes no part in the traffic. */
    static final class Faulty {
        public static void main(String[] args) throws Exception {
            MPI.InitThread(args, MPI.THREAD_MULTIPLE);
            Crew crew = new Crew(1, 1, 1000, Duration.ofSeconds(1));
            if (MPI.COMM_WORLD.getRank() == 0) {
                Growth growth = new Growth();
                List<Object> leaked = new ArrayList<>();
                for (int sample = 0; sample < 4; sample++) {
                    leaked.add(new byte[8 << 20]);
                    leaked.add(Arena.global().allocate(48 << 20));
                    for (int copy = 0; copy < 8; copy++) {
                        FileChannel file = FileChannel.open(Path.of(System.getProperty("java.home"), "lib/modules"));
                        leaked.add(List.of(file, file.map(FileChannel.MapMode.READ_ONLY, 0, 8 << 20)));
                    }
                    growth.sample();
                }
                System.out.println(growth.leaks() + " with " + leaked.size() + " objects held");
                crew.round(100);
            }
            MPI.COMM_WORLD.barrier();
        }
    }
}
