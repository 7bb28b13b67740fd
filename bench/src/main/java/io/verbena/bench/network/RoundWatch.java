package io.verbena.bench.network;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the pairs of one round until each has finished or fallen silent, or the job has ended. */
final class RoundWatch {
    private final MpirunJob job;
    private final Map<String, Side> sides = new HashMap<>();
    private final Map<HostPair, Long> lastHeard = new LinkedHashMap<>();

    /** One host of a pair. */
    private static final class Side {
        final HostPair pair;
        String step = "starting";

        @Nullable
        String wrong;

        double @Nullable [] figures;

        Side(HostPair pair) {
            this.pair = pair;
        }
    }

    /** Starts the round, and returns when it is over. */
    RoundWatch(MpirunJob job, List<HostPair> pairs, Duration patience) throws InterruptedException {
        this.job = job;
        List<String> ranks = new ArrayList<>();
        for (HostPair pair : pairs) {
            lastHeard.put(pair, System.nanoTime());
            for (String host : pair.hosts()) {
                sides.put(host, new Side(pair));
                ranks.add(Integer.toString(job.hosts().indexOf(host)));
            }
        }
        job.send(String.join(" ", ranks));
        while (!lastHeard.isEmpty()) {
            RankLine line = job.next(Collections.max(lastHeard.values()) + patience.toNanos());
            if (line == null) {
                return;
            }
            hear(line);
        }
    }

    private void hear(RankLine line) {
        Side side = sides.get(job.hosts().get(line.rank()));
        if (side == null || !lastHeard.containsKey(side.pair)) {
            return;
        }
        lastHeard.put(side.pair, System.nanoTime());
        switch (line.word()) {
            case PairRank.WRONG -> side.wrong = line.text();
            case PairRank.DONE ->
                side.figures = Stream.of(line.text().split(" ", -1))
                        .mapToDouble(Double::parseDouble)
                        .toArray();
            default -> side.step = line.text();
        }
        if (timesOf(side.pair).isPresent()) {
            lastHeard.remove(side.pair);
        }
    }

    private Side sideOf(String host) {
        return Objects.requireNonNull(sides.get(host));
    }

    /** Empty unless both hosts have finished. */
    Optional<RouteResult.Times> timesOf(HostPair pair) {
        double[] first = sideOf(pair.first()).figures;
        double[] second = sideOf(pair.second()).figures;
        return first == null || second == null
                ? Optional.empty()
                : Optional.of(new RouteResult.Times(first[0], first[1], second[1]));
    }

    Optional<String> wrongData(HostPair pair) {
        return pair.hosts().stream()
                .filter(host -> sideOf(host).wrong != null)
                .map(host -> "wrong data on " + host + " in " + sideOf(host).wrong)
                .findFirst();
    }

    /** Where the two were last heard of. */
    String stepsOf(HostPair pair) {
        String first = sideOf(pair.first()).step;
        String second = sideOf(pair.second()).step;
        return first.equals(second) ? first : pair.first() + " at " + first + "; " + pair.second() + " at " + second;
    }
}
