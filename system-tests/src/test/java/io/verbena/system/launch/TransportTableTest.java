package io.verbena.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.junit.MpiTest;
import io.verbena.system.harness.EveryTransport;
import io.verbena.system.harness.Transports;
import java.util.Map;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each row of the table starts a job that has the settings it claims. */
@MpiTest(ranks = 4, launches = EveryTransport.class)
@Transports({"sm", "tcp", "mixed"})
class TransportTableTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void passesATokenRoundTheRing(int step) throws MPIException {
        int rank = MPI.COMM_WORLD.getRank();
        int[] received = new int[1];
        MPI.COMM_WORLD.sendRecv(
                new int[] {rank}, 1, MPI.INT, (rank + step) % 4, 0, received, 1, MPI.INT, (rank + 4 - step) % 4, 0);
        assertThat(received[0]).isEqualTo((rank + 4 - step) % 4);
    }

    @Test
    void usesTheRowsTransports() {
        assertThat(System.getenv("OMPI_MCA_btl"))
                .isEqualTo(Map.of("sm", "self,sm", "tcp", "self,tcp", "mixed", "self,sm,tcp")
                        .get(EveryTransport.current()));
    }
}
