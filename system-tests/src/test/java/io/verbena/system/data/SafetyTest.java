package io.verbena.system.data;

import io.verbena.junit.MpiTest;
import io.verbena.system.harness.AlsoOnUcc;
import io.verbena.system.harness.EveryTransport;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.BeforeEach;

/** Mistakes and mishaps that must end in an error, and never in a wrong value, a crash or a hang. */
@MpiTest(ranks = 4, threadMultiple = true, launches = EveryTransport.class)
@AlsoOnUcc
class SafetyTest implements ValueChecks, LostBufferChecks, StrayChecks, WaitChecks {
    @BeforeEach
    void returnErrors() throws MPIException {
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
    }
}
