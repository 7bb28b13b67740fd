package org.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.verbena.junit.MpiTest;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;

@MpiTest(ranks = 2)
class SquaresTest {
    @Test
    void everyRankGetsTheSum() throws MPIException {
        assertEquals(385, Squares.sum(MPI.COMM_WORLD, 10));
    }
}
