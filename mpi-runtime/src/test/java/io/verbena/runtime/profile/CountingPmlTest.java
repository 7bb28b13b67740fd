package io.verbena.runtime.profile;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.pml.Pml;
import org.junit.jupiter.api.Test;

class CountingPmlTest {
    /** A default method that it did not pass on would change what a profiled job does. */
    @Test
    void passesEveryCallOn() {
        assertThat(CountingPml.class.getMethods()).noneMatch(method -> method.getDeclaringClass() == Pml.class);
    }
}
