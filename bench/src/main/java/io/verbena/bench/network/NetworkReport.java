package io.verbena.bench.network;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The text of the check's results: a summary, and a whole report. */
final class NetworkReport {
    /** A pair is pointed out if it is so many times slower than its route's median. */
    private static final int SLOW = 2;

    private final List<Host> hosts;
    private final List<RouteResult> results = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    NetworkReport(List<Host> hosts) {
        this.hosts = hosts;
    }

    void add(RouteResult result) {
        results.add(result);
        faults.addAll(result.faults);
    }

    void fault(String text) {
        faults.add(text);
    }

    void note(String text) {
        notes.add(text);
    }

    boolean hasFaults() {
        return !faults.isEmpty();
    }

    static String lineOf(RouteResult result) {
        long left = result.pairs() - result.passed.size() - result.failed.size();
        StringBuilder line = new StringBuilder("%s: %d of %d pairs right at %d sizes"
                .formatted(result.route.name(), result.passed.size(), result.pairs(), result.sizes));
        if (!result.failed.isEmpty()) {
            line.append(", " + result.failed.size() + " FAILED");
        }
        if (left > 0) {
            line.append(", " + left + " not run" + (result.ranOutOfTime ? " for lack of time" : ""));
        }
        if (!result.passed.isEmpty()) {
            line.append(String.format(
                    Locale.ROOT,
                    "; median %.1f us, %.0f MB/s",
                    result.median(RouteResult.Times::latency) * 1e6,
                    result.median(RouteResult.Times::lesserBandwidth) / 1e6));
            long slow = result.passed.values().stream().filter(slowIn(result)).count();
            line.append(slow > 0 ? "; " + slow + " slow" : "");
        }
        return line.toString();
    }

    private static Predicate<RouteResult.Times> slowIn(RouteResult result) {
        double latency = result.median(RouteResult.Times::latency) * SLOW;
        double bandwidth = result.median(RouteResult.Times::lesserBandwidth) / SLOW;
        return times -> times.latency() > latency || times.lesserBandwidth() < bandwidth;
    }

    String verdict() {
        return faults.isEmpty()
                ? "No fault was found."
                : faults.size() + (faults.size() == 1 ? " fault was found." : " faults were found.");
    }

    String text() {
        List<String> lines = new ArrayList<>();
        lines.add("Verbena network check of " + hosts.size() + " hosts, "
                + Instant.now().truncatedTo(ChronoUnit.SECONDS));
        lines.add(verdict());
        section(lines, "Faults", faults);
        section(lines, "Routes", results.stream().map(NetworkReport::lineOf).toList());
        section(lines, "Notes", notes);
        Map<Set<String>, List<String>> alike = new LinkedHashMap<>();
        for (Host host : hosts) {
            alike.computeIfAbsent(host.said(Host.FACT), _ -> new ArrayList<>()).add(host.name());
        }
        alike.forEach((facts, names) -> section(lines, "On " + String.join(", ", names), facts));
        results.forEach(result -> section(lines, result.route.name(), details(result)));
        return String.join("\n", lines) + "\n";
    }

    private static List<String> details(RouteResult result) {
        List<String> lines = new ArrayList<>(result.messages);
        if (!result.passed.isEmpty()) {
            int width = result.passed.keySet().stream()
                    .mapToInt(pair -> pair.toString().length())
                    .max()
                    .orElseThrow();
            String first = "%-" + width + "s";
            lines.add(String.format(first, "pair") + "  latency us  MB/s there   MB/s back");
            var slow = slowIn(result);
            result.passed.forEach((pair, times) -> lines.add(String.format(first, pair)
                    + String.format(
                            Locale.ROOT,
                            "%12.1f%12.0f%12.0f%s",
                            times.latency() * 1e6,
                            times.there() / 1e6,
                            times.back() / 1e6,
                            slow.test(times) ? "  slow" : "")));
        }
        return lines;
    }

    private static void section(List<String> lines, String title, Collection<String> content) {
        if (!content.isEmpty()) {
            lines.add("\n" + title + ":");
            content.forEach(line -> lines.add("  " + line));
        }
    }
}
