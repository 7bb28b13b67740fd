package io.verbena.bench.network;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes one route through its rounds. A fault ends the job, so the rest get a new one. Where several pairs were under way
 * when a job ended, they are run again in halves until one is alone with the fault.
 */
final class RouteCheck {
    /** A host with so many failed pairs and no good one is left out, or each of its pairs would cost a job. */
    private static final int MOST_FAILURES = 3;

    private static final Duration LEAST_START = Duration.ofSeconds(90);
    private static final int MOST_QUOTED_LINES = 8;
    private static final Pattern BLAMED_RANK = Pattern.compile("mpirun: rank (\\d{1,9})\\b.*");
    private static final Pattern TRANSPORTS = Pattern.compile("rank \\d+ host \\S+ (pml .*)");

    private final Route route;
    private final List<String> options;
    private final SortedSet<Integer> sizes;
    private final Duration patience;
    private final Consumer<String> faultListener;
    private final RouteResult result;
    private final List<String> hosts;
    private final Deque<List<HostPair>> rounds;
    private final Set<String> tried = new HashSet<>();

    /** The pairs that were under way when a job ended, until one of them has been blamed. */
    private final Set<HostPair> suspects = new LinkedHashSet<>();

    private List<String> unexplained = List.of();
    private int failedStarts;

    RouteCheck(Route route, List<String> options, int largest, Duration patience, Consumer<String> faultListener) {
        this.route = route;
        this.options = Stream.of(options, route.mpirunOptions(), List.of("--report-transports"))
                .flatMap(List::stream)
                .toList();
        this.patience = patience;
        this.faultListener = faultListener;
        sizes = MessageSizes.of(route.thresholds(), largest);
        result = new RouteResult(route, sizes.size());
        hosts = new ArrayList<>(route.hosts().stream().map(Host::name).toList());
        rounds = new ArrayDeque<>(HostPair.rounds(hosts));
    }

    /** Starts no round after a time of {@link System#nanoTime}, unless some host has not had a turn yet. */
    RouteResult run(long deadline) throws IOException, InterruptedException {
        String argument = sizes.stream().map(String::valueOf).collect(Collectors.joining(","));
        while (failedStarts < MOST_FAILURES && hasRound(deadline)) {
            try (MpirunJob job = new MpirunJob(options, hosts, route.jvmOptions(), PairRank.class, argument)) {
                boolean well = awaitStart(job);
                while (well && hasRound(deadline)) {
                    well = runRound(job, rounds.removeFirst());
                }
                if (well && !job.finish(patience)) {
                    fault("the job did not end well after its last pair", job.takeMessages());
                }
                keepMessages(job);
            }
        }
        if (!suspects.isEmpty()) {
            fault("a job ended while " + suspects + " ran, and that did not happen again", unexplained);
        }
        return result;
    }

    private boolean hasRound(long deadline) {
        Set<String> left = Set.copyOf(hosts);
        while (!rounds.isEmpty()) {
            List<HostPair> round = rounds.removeFirst().stream()
                    .filter(pair -> left.containsAll(pair.hosts()))
                    .toList();
            if (!round.isEmpty()) {
                rounds.addFirst(round);
                result.ranOutOfTime = System.nanoTime() - deadline > 0
                        && tried.containsAll(left)
                        && Collections.disjoint(suspects, round);
                return !result.ranOutOfTime;
            }
        }
        return false;
    }

    private boolean awaitStart(MpirunJob job) throws InterruptedException {
        Duration limit = Collections.max(List.of(LEAST_START, patience.multipliedBy(2)));
        long deadline = System.nanoTime() + limit.toNanos();
        Set<String> silent = new LinkedHashSet<>(hosts);
        for (RankLine line; !silent.isEmpty() && (line = job.next(deadline)) != null; ) {
            silent.remove(job.hosts().get(line.rank()));
        }
        if (silent.isEmpty()) {
            keepMessages(job);
            return true;
        }
        List<String> said = job.takeMessages();
        Optional<String> blamed = said.stream()
                .map(BLAMED_RANK::matcher)
                .filter(Matcher::matches)
                .map(match -> job.hosts().get(Integer.parseInt(match.group(1))))
                .findFirst();
        failedStarts = blamed.isPresent() ? failedStarts + 1 : MOST_FAILURES;
        blamed.ifPresent(hosts::remove);
        fault(
                job.hasEnded()
                        ? "a job cannot start"
                                + blamed.map(host -> " on " + host + ", which is left out")
                                        .orElse("")
                        : "a job has not started after " + limit.toSeconds() + " s on " + String.join(", ", silent),
                said);
        return false;
    }

    /** Returns whether the job can take another. */
    private boolean runRound(MpirunJob job, List<HostPair> pairs) throws InterruptedException {
        RoundWatch round = new RoundWatch(job, pairs, patience);
        List<HostPair> unfinished = new ArrayList<>();
        for (HostPair pair : pairs) {
            tried.addAll(pair.hosts());
            Optional<String> wrong = round.wrongData(pair);
            round.timesOf(pair).filter(_ -> wrong.isEmpty()).ifPresent(times -> result.passed.put(pair, times));
            wrong.ifPresent(text -> blame(pair, text, List.of()));
            if (wrong.isEmpty() && round.timesOf(pair).isEmpty()) {
                unfinished.add(pair);
            }
        }
        if (!job.hasEnded()) {
            for (HostPair pair : unfinished) {
                blame(pair, "hung for " + patience.toSeconds() + " s (" + round.stepsOf(pair) + ")", List.of());
            }
        } else if (unfinished.size() == 1) {
            HostPair pair = unfinished.getFirst();
            blame(pair, "the job ended (" + round.stepsOf(pair) + ")", job.takeMessages());
        } else if (!unfinished.isEmpty()) {
            suspects.addAll(unfinished);
            unexplained = job.takeMessages();
            rounds.addFirst(unfinished.subList(unfinished.size() / 2, unfinished.size()));
            rounds.addFirst(unfinished.subList(0, unfinished.size() / 2));
        }
        return pairs.stream().allMatch(pair -> round.timesOf(pair).isPresent());
    }

    private void blame(HostPair pair, String what, List<String> said) {
        result.failed.add(pair);
        fault(pair + ": " + what, said);
        if (suspects.contains(pair)) {
            suspects.clear();
        }
        for (String host : pair.hosts()) {
            if (result.failed.stream()
                                    .filter(other -> other.hosts().contains(host))
                                    .count()
                            >= MOST_FAILURES
                    && result.passed.keySet().stream()
                            .noneMatch(other -> other.hosts().contains(host))
                    && hosts.remove(host)) {
                fault(host + " has failed with every partner so far, and is left out", List.of());
            }
        }
    }

    private void fault(String what, List<String> said) {
        String text = route.name() + ": " + what
                + said.stream()
                        .filter(line -> !TRANSPORTS.matcher(line).matches())
                        .limit(MOST_QUOTED_LINES)
                        .map(line -> "\n    | " + line)
                        .collect(Collectors.joining());
        result.faults.add(text);
        faultListener.accept(text);
    }

    private void keepMessages(MpirunJob job) {
        job.takeMessages()
                .forEach(line -> result.messages.add(TRANSPORTS.matcher(line).replaceFirst("$1")));
    }
}
