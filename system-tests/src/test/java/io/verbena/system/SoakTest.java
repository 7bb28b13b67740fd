package io.verbena.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.junit.MpiTest;
import io.verbena.system.harness.EveryTransport;
import io.verbena.system.soak.Crew;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A short soak on every transport. Memory takes minutes to settle, so only {@code testbed/soak} judges its growth. */
@MpiTest(ranks = 4, threadMultiple = true, timeoutSeconds = 300, launches = EveryTransport.class)
class SoakTest {
    @Test
    void mixedTrafficFromSeveralThreadsArrivesWhole() throws Exception {
        Crew crew = new Crew(3, 1, 300_000, Duration.ofMinutes(4));
        crew.round(EveryTransport.current().contains("openib") ? 12 : 80);
        assertThat(crew.bytesChecked()).isPositive();
        crew.free();
    }
}
