package io.verbena.launcher.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.platform.report.RankState;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StuckReportTest {
    private static final int RANKS = 20_000;

    @Test
    void aLongRingIsOneGroupAndOneCycle() {
        assertThat(report(rank -> receiving((rank + RANKS - 1) % RANKS)).lines())
                .hasSize(3)
                .startsWith("  ranks 0-19999 on n1:", "    from its own rank - 1")
                .last()
                .asString()
                .contains("rank 0 -> rank 19999 -> ", "(19988 more) -> rank 0.");
    }

    @Test
    void aChainThatEndsInARankAtWorkIsNoCycle() {
        assertThat(report(rank -> rank == 0 ? RankState.of("computing") : receiving(rank - 1)))
                .contains("rank 0 on n1:\n    computing", "ranks 1-19999")
                .doesNotContain("cycle");
    }

    @Test
    void ranksInFinalizeWaitForTheRest() {
        RankState finalizing = new RankState(List.of(), List.of(new RankState.InFinalize()), Map.of());
        assertThat(report(rank -> rank == 7 ? receiving(0) : finalizing)).contains("rank 7 -> rank 0");
        assertThat(report(_ -> finalizing)).doesNotContain("cycle");
    }

    private static RankState receiving(int peer) {
        return new RankState(
                List.of(new RankState.Line("from ", peer, "")), List.of(new RankState.ForPeer(peer)), Map.of());
    }

    private static String report(IntFunction<RankState> states) {
        return new StuckReport(IntStream.range(0, RANKS).mapToObj(states).toList(), Collections.nCopies(RANKS, "n1"))
                .text();
    }
}
