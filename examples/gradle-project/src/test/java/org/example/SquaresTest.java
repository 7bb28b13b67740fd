package org.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.verbena.World;
import io.verbena.junit.MpiTest;
import org.junit.jupiter.api.Test;

@MpiTest(ranks = 2)
class SquaresTest {
    @Test
    void everyRankGetsTheSum(World world) {
        assertEquals(385, Squares.sum(world, 10));
    }
}
