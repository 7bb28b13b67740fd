package io.verbena.bench.launch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Counts, which unlike times hold on any machine. */
class SimulationTest {
    @Test
    @Timeout(300)
    void noHostCarriesMoreThanInProportionToTheJob() throws InterruptedException {
        // Loading classes would count as the first job's allocations.
        Simulation.run(1, 1);
        Simulation.Cost small = Simulation.run(20 * 4, 4);
        Simulation.Cost large = Simulation.run(100 * 4, 4);
        assertThat(large.linkBytes().getCount()).as("hosts, with mpirun's").isEqualTo(101);
        // Five times the job. The margin is for heartbeats; growth with the square would give 25.
        assertThat(large.linkBytes().getMax())
                .isBetween(small.linkBytes().getMax(), 8 * small.linkBytes().getMax());
        assertThat(large.rankBytes()).isLessThan(2 * small.rankBytes());
    }
}
