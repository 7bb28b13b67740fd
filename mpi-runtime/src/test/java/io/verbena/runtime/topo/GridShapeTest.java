package io.verbena.runtime.topo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.runtime.error.MpiError;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class GridShapeTest {
    @Test
    void noShapeOfThreeAxesIsMoreEven() {
        for (int points = 1; points <= 600; points++) {
            int[] shape = filled(points, 0, 0, 0);
            int leastSpread = points;
            for (int large = 1; large <= points; large++) {
                for (int small = 1; points % large == 0 && small <= large; small++) {
                    int middle = points / large / small;
                    if (large * middle * small == points && middle >= small && middle <= large) {
                        leastSpread = Math.min(leastSpread, large - small);
                    }
                }
            }
            assertThat(shape[0] * shape[1] * shape[2]).isEqualTo(points);
            assertThat(shape[1]).isBetween(shape[2], shape[0]);
            assertThat(shape[0] - shape[2]).as("spread for %d", points).isEqualTo(leastSpread);
        }
    }

    @Test
    void keepsWhatIsGivenAndRefusesWhatCannotBe() {
        assertThat(filled(6, 0, 3, 0)).containsExactly(2, 3, 1);
        assertThatThrownBy(() -> filled(7, 0, 3, 0)).isInstanceOf(MpiError.class);
        assertThatThrownBy(() -> filled(6, 3)).isInstanceOf(MpiError.class);
    }

    @Test
    void copesWithTheMostDivisibleIntAndManyAxes() {
        for (int axes : new int[] {2, 5, 8, 12, 40}) {
            assertThat(Arrays.stream(filled(2_095_133_040, new int[axes])).reduce(1, Math::multiplyExact))
                    .isEqualTo(2_095_133_040);
        }
    }

    private static int[] filled(int points, int... extents) {
        GridShape.fill(points, extents);
        return extents;
    }
}
