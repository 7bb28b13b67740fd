package io.verbena.launcher.report;

import io.verbena.platform.report.RankProfile;
import io.verbena.platform.report.RankState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Fills in {@code profile.html}. Only numbers go into its script; all text goes into the markup, escaped. */
final class ProfilePage {
    /** Above this, a cell of the heat map stands for several ranks. */
    private static final int MOST_CELLS_A_SIDE = 512;

    private static final int MOST_CALLS = 12;
    private static final Pattern BLANK = Pattern.compile("@(\\w+)@");
    private static final List<String> UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

    private final String command;
    private final int ranks;
    private final Map<Integer, RankProfile> profiles;

    private record Bar(String label, long value, String figure) {}

    ProfilePage(String command, int ranks, Map<Integer, RankProfile> profiles) {
        this.command = command;
        this.ranks = ranks;
        this.profiles = profiles;
    }

    String html() throws IOException {
        Map<String, String> fillings = Map.of(
                "command", escape(command),
                "summary", summary(),
                "sizes", bars(sizes()),
                "transports", bars(transports()),
                "calls", bars(calls()),
                "ranks", rankRows(),
                "data", data());
        try (InputStream in = Objects.requireNonNull(ProfilePage.class.getResourceAsStream("profile.html"))) {
            return BLANK.matcher(new String(in.readAllBytes(), StandardCharsets.UTF_8))
                    .replaceAll(
                            blank -> Matcher.quoteReplacement(Objects.requireNonNull(fillings.get(blank.group(1)))));
        }
    }

    private List<RankProfile.Flow> flows() {
        return profiles.values().stream()
                .flatMap(profile -> profile.flows().stream())
                .toList();
    }

    private String summary() {
        LongSummaryStatistics elapsed =
                profiles.values().stream().mapToLong(RankProfile::elapsedNanos).summaryStatistics();
        long inMpi = profiles.values().stream().mapToLong(RankProfile::mpiNanos).sum();
        long hosts =
                profiles.values().stream().map(RankProfile::host).distinct().count();
        return count(ranks, "rank") + " on " + count(hosts, "host") + " · " + time(elapsed.getMax()) + " after Init · "
                + percent(inMpi, elapsed.getSum()) + " of it in MPI · " + traffic(flows())
                + (profiles.size() < ranks
                        ? " · <strong>" + count(ranks - profiles.size(), "rank") + " did not report</strong>"
                        : "");
    }

    private List<Bar> sizes() {
        long[] counts = new long[Long.SIZE];
        profiles.values()
                .forEach(profile -> Arrays.setAll(
                        counts, bits -> counts[bits] + profile.sizes().get(bits)));
        return IntStream.range(0, counts.length)
                .filter(bits -> counts[bits] > 0)
                .mapToObj(bits -> new Bar(
                        bits <= 1 ? bytes(bits) : bytes(1L << (bits - 1)) + " to under " + bytes(1L << bits),
                        counts[bits],
                        count(counts[bits], "message")))
                .toList();
    }

    private List<Bar> transports() {
        return flows().stream()
                .collect(Collectors.groupingBy(RankProfile.Flow::transport, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(entry -> new Bar(entry.getKey(), bytesOf(entry.getValue()), traffic(entry.getValue())))
                .toList();
    }

    private List<Bar> calls() {
        Map<String, Long> total = new TreeMap<>();
        profiles.values()
                .forEach(profile -> profile.calls().forEach((call, nanos) -> total.merge(call, nanos, Long::sum)));
        return total.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(MOST_CALLS)
                .map(entry -> new Bar(entry.getKey(), entry.getValue(), time(entry.getValue())))
                .toList();
    }

    private String rankRows() {
        StringBuilder rows = new StringBuilder();
        profiles.forEach((rank, profile) -> rows.append("<tr><th>" + rank + "<td>" + escape(profile.host())
                + bar(profile.mpiNanos(), profile.elapsedNanos())
                + "<td class=n>" + percent(profile.mpiNanos(), profile.elapsedNanos())
                + "<td class=n>" + time(profile.mpiNanos())
                + "<td class=n>" + traffic(profile.flows()) + "\n"));
        return rows.toString();
    }

    /** The job's size, the ranks in a cell, and for each cell with traffic: row, column, messages, bytes. */
    private String data() {
        int span = Math.ceilDiv(ranks, MOST_CELLS_A_SIDE);
        int side = Math.ceilDiv(ranks, span);
        long[] messages = new long[side * side];
        long[] bytes = new long[side * side];
        profiles.forEach((rank, profile) -> {
            for (RankProfile.Flow flow : profile.flows()) {
                if (flow.peer() != RankState.NO_PEER) {
                    int cell = rank / span * side + flow.peer() / span;
                    messages[cell] += flow.messages();
                    bytes[cell] += flow.bytes();
                }
            }
        });
        StringJoiner cells = new StringJoiner(",", "[", "]");
        for (int cell = 0; cell < messages.length; cell++) {
            if (messages[cell] > 0) {
                cells.add("[" + cell / side + "," + cell % side + "," + messages[cell] + "," + bytes[cell] + "]");
            }
        }
        return "{ranks:" + ranks + ",span:" + span + ",cells:" + cells + "}";
    }

    private static String bars(List<Bar> bars) {
        long longest = bars.stream().mapToLong(Bar::value).max().orElse(0);
        return bars.isEmpty()
                ? "<tr><td>None"
                : bars.stream()
                        .map(bar -> "<tr><th>" + escape(bar.label()) + bar(bar.value(), longest) + "<td class=n>"
                                + bar.figure())
                        .collect(Collectors.joining("\n"));
    }

    private static String bar(long part, long whole) {
        return "<td class=bar><div><div style=\"width:" + percent(part, whole) + "\"></div></div>";
    }

    private static String traffic(List<RankProfile.Flow> flows) {
        return bytes(bytesOf(flows)) + " in "
                + count(flows.stream().mapToLong(RankProfile.Flow::messages).sum(), "message");
    }

    private static long bytesOf(List<RankProfile.Flow> flows) {
        return flows.stream().mapToLong(RankProfile.Flow::bytes).sum();
    }

    private static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    private static String percent(long part, long whole) {
        return String.format(Locale.ROOT, "%.1f%%", 100.0 * part / Math.max(1, whole));
    }

    private static String time(long nanos) {
        return nanos < 1_000_000_000
                ? String.format(Locale.ROOT, "%.1f ms", nanos / 1e6)
                : String.format(Locale.ROOT, "%,.2f s", nanos / 1e9);
    }

    private static String bytes(long bytes) {
        int unit = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10;
        return String.format(Locale.ROOT, "%.1f", bytes / Math.pow(1024, unit)).replace(".0", "") + " "
                + UNITS.get(unit);
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }
}
