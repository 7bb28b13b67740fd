package io.verbena.launcher.doctor;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the doctor has found on one host. */
final class HostReport {
    /**
     * Something to mend.
     *
     * @param fatal whether jobs cannot run until it is mended
     */
    record Finding(boolean fatal, String what, String fix) {}

    /** What hosts are compared by. {@code detail} tells the facts of one topic apart. */
    record Subject(CheckTopic topic, String detail) implements Comparable<Subject> {
        @Override
        public int compareTo(Subject other) {
            return Comparator.comparing(Subject::topic)
                    .thenComparing(Subject::detail)
                    .compare(this, other);
        }

        @Override
        public String toString() {
            return (topic.label + " " + detail).strip();
        }
    }

    final String host;
    final Map<Subject, String> facts = new TreeMap<>();
    final List<Finding> findings = new ArrayList<>();

    /** The host's own IP addresses, each with its interface. No other host should have them. */
    final Map<String, String> addresses = new TreeMap<>();

    HostReport(String host) {
        this.host = host;
    }

    void note(CheckTopic topic, String detail, String value) {
        facts.put(new Subject(topic, detail), value);
    }

    void note(CheckTopic topic, Collection<String> values) {
        note(topic, "", values.isEmpty() ? "none" : String.join(", ", values));
    }

    void warn(String what, String fix) {
        findings.add(new Finding(false, what, fix));
    }

    void fail(String what, String fix) {
        findings.add(new Finding(true, what, fix));
    }

    /** Fields end in NUL, which no fact holds; each entry has four. */
    byte[] encode() {
        List<String> fields = new ArrayList<>(List.of(host));
        facts.forEach((subject, value) ->
                fields.addAll(List.of("fact", subject.topic().name(), subject.detail(), value)));
        findings.forEach(
                found -> fields.addAll(List.of("finding", Boolean.toString(found.fatal()), found.what(), found.fix())));
        addresses.forEach((address, device) -> fields.addAll(List.of("address", "", address, device)));
        return String.join("\0", fields).getBytes(StandardCharsets.UTF_8);
    }

    static HostReport decode(byte[] bytes) {
        String[] fields = new String(bytes, StandardCharsets.UTF_8).split("\0", -1);
        HostReport report = new HostReport(fields[0]);
        for (int i = 1; i < fields.length; i += 4) {
            switch (fields[i]) {
                case "fact" -> report.note(CheckTopic.valueOf(fields[i + 1]), fields[i + 2], fields[i + 3]);
                case "finding" ->
                    report.findings.add(new Finding(Boolean.parseBoolean(fields[i + 1]), fields[i + 2], fields[i + 3]));
                default -> report.addresses.put(fields[i + 2], fields[i + 3]);
            }
        }
        return report;
    }
}
