package io.verbena.platform.report;

/** Where a rank was when a signal came to end it. */
public record TerminationReport(RankState state) implements RankReport {}
