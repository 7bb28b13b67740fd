package io.verbena.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RoundsTest {
    private static final Contestant OURS = Contestant.arrays("");
    private static final Contestant PEER = Contestant.mpich();
    private static final Row ROW = new Row("r:8", "row", 1);

    private final Rounds rounds =
            new Rounds(new Suite("s", "Title", 2, Workload.KERNELS, List.of(OURS), List.of(PEER), List.of(ROW)));

    private void add(Contestant contestant, double seconds, double leastHop, double greatestHop) {
        rounds.add(contestant, ROW, new Sample(seconds, leastHop, greatestHop));
    }

    @Test
    void comparesOnlySamplesTakenAtTheSameDistance() {
        add(OURS, 1, 50, 60);
        add(OURS, 2, 50, 300);
        add(PEER, 4, 240, 260);
        assertThat(rounds.hasGap(ROW)).isTrue();
        assertThat(rounds.results().table()).contains("| row (near and far cores) |");
        add(OURS, 6, 250, 300);
        assertThat(rounds.hasGap(ROW)).isFalse();
        assertThat(rounds.results().table()).contains("| row (far cores) | 6.0 s, **1.50×** | 4.0 s | 1.0 |");
        assertThat(Misses.table(List.of(rounds.results())))
                .contains("| Title | row (far cores) | arrays **1.50×** | 1.0 |");
    }

    @Test
    void givesTheMedianRoundAndTheWorst() {
        for (double seconds : new double[] {9, 1, 3}) {
            add(OURS, seconds, 0, 0);
            add(PEER, 2 * seconds, 50, 70);
        }
        assertThat(rounds.results().table()).contains("| Title |", "| row | 3.0 s, **0.50×** (1.50×) | 6.0 s |");
        assertThat(Misses.table(List.of(rounds.results()))).doesNotContain("| Title |");
    }
}
