package io.verbena;

/**
 * A value, and who sent it.
 *
 * @param <T> the value's type
 * @param value null only if null was sent
 * @param source the sender's rank
 */
public record Received<T>(T value, int source) {}
