package io.verbena.runtime.buffer;

/** What an operation does to a user's buffer. */
public enum Access {
    READ,
    WRITE,
    READ_WRITE
}
