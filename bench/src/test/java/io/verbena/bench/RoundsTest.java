package io.verbena.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RoundsTest {
    private static final Contestant OURS = Contestant.arrays("");
    private static final Contestant PEER = Contestant.mpich();

    private final Rounds rounds = new Rounds(new Suite(
            "s", "Title", 2, Workload.KERNELS, List.of(OURS), List.of(PEER), List.of(new Row("r:8", "row", 0, 1))));

    private void add(Contestant contestant, double seconds, double leastHop, double greatestHop) {
        rounds.add(contestant, List.of(new Sample(seconds, leastHop, greatestHop)));
    }

    @Test
    void comparesOnlySamplesTakenAtTheSameDistance() {
        add(OURS, 1, 50, 60);
        add(OURS, 2, 50, 300);
        add(OURS, 6, 250, 300);
        add(PEER, 4, 240, 260);
        assertThat(rounds.hasGap(OURS)).isFalse();
        assertThat(rounds.hasGap(PEER)).isTrue();
        assertThat(rounds.byDistance().getFirst().table()).contains("near cores", "| row | 1.0 s | – |");
        assertThat(rounds.byDistance().getLast().table()).contains("far cores", "**1.50×** (misses 1.0)");
    }

    @Test
    void oneDistanceGivesOneTableOfMedians() {
        for (double seconds : new double[] {9, 1, 3}) {
            add(OURS, seconds, 0, 0);
            add(PEER, 2 * seconds, 50, 70);
        }
        assertThat(rounds.byDistance()).hasSize(1);
        assertThat(rounds.byDistance().getFirst().seconds(OURS, 0)).isEqualTo(3);
        assertThat(rounds.byDistance().getFirst().table()).contains("| Title |", "**0.50×** (meets 1.0)");
    }
}
