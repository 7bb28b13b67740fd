package io.verbena.launcher.doctor;

import io.verbena.launcher.doctor.HostReport.Finding;
import io.verbena.launcher.doctor.HostReport.Subject;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The report on a set of hosts: what they share, where they differ, and what to mend. Hosts that are alike are folded. */
final class DoctorReport {
    private static final int MOST_NAMES = 8;

    private final List<HostReport> reports;

    /** Each finding, with the hosts that have it. */
    private final Map<Finding, List<String>> findings = new LinkedHashMap<>();

    DoctorReport(List<HostReport> reports) {
        this.reports = reports;
        reports.forEach(report -> report.findings.forEach(finding -> add(finding, List.of(report.host))));
        findSharedAddresses();
    }

    boolean isFatal() {
        return findings.keySet().stream().anyMatch(Finding::fatal);
    }

    void print(PrintWriter out) {
        out.println((reports.size() == 1 ? "Host " : "Alike on ")
                + names(reports.stream().map(report -> report.host).toList()) + ":");
        Map<Subject, Map<String, List<String>>> differences = new TreeMap<>();
        for (Subject subject : reports.stream()
                .flatMap(report -> report.facts.keySet().stream())
                .distinct()
                .sorted()
                .toList()) {
            Map<String, List<String>> hostsByValue = reports.stream()
                    .collect(Collectors.groupingBy(
                            report -> report.facts.getOrDefault(subject, "absent"),
                            TreeMap::new,
                            Collectors.mapping(report -> report.host, Collectors.toList())));
            if (hostsByValue.size() == 1) {
                out.println(
                        "  " + subject + ": " + hostsByValue.keySet().iterator().next());
            } else {
                differences.put(subject, hostsByValue);
            }
        }
        if (reports.size() == 1) {
            reports.getFirst()
                    .addresses
                    .forEach((address, device) -> out.println("  Interface " + device + ": " + address));
        }
        differences.forEach((subject, hostsByValue) -> {
            out.println("\nHosts differ in " + subject + ":");
            hostsByValue.forEach((value, hosts) -> out.println("  " + names(hosts) + ": " + value));
            out.println("  Fix:   " + subject.topic().fix);
        });
        findings.forEach((finding, hosts) -> out.println("\n" + (finding.fatal() ? "Error" : "Warning") + " on "
                + names(hosts) + ": " + finding.what() + "\n  Fix:   " + finding.fix()));
        if (differences.isEmpty() && findings.isEmpty()) {
            out.println("\nNothing is amiss.");
        }
    }

    private void findSharedAddresses() {
        Map<String, List<HostReport>> holders = new TreeMap<>();
        reports.forEach(report -> report.addresses
                .keySet()
                .forEach(address ->
                        holders.computeIfAbsent(address, _ -> new ArrayList<>()).add(report)));
        holders.forEach((address, hosts) -> {
            if (hosts.size() > 1) {
                String device = hosts.getFirst().addresses.get(address);
                add(
                        new Finding(
                                false,
                                "Each has the address " + address + " (" + device
                                        + "), so it cannot lead from one to another.",
                                "Add " + device
                                        + " to btl_tcp_if_exclude, or name the real network in btl_tcp_if_include."),
                        hosts.stream().map(report -> report.host).toList());
            }
        });
    }

    private void add(Finding finding, List<String> hosts) {
        findings.computeIfAbsent(finding, _ -> new ArrayList<>()).addAll(hosts);
    }

    private static String names(List<String> hosts) {
        return String.join(", ", hosts.subList(0, Math.min(hosts.size(), MOST_NAMES)))
                + (hosts.size() > MOST_NAMES ? " and " + (hosts.size() - MOST_NAMES) + " more" : "");
    }
}
