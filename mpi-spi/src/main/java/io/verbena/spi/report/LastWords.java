package io.verbena.spi.report;

/** Where a rank was when a signal came to end it. */
public record LastWords(RankState state) implements Report {}
