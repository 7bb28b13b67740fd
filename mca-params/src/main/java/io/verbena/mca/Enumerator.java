package io.verbena.mca;

/**
 * Implemented by an enum whose constants need a spelling or a number of their own in a parameter. Without it a
 * constant is spelled as its name in lower case, and numbered by its ordinal (as a flag, {@code 1 << ordinal}).
 */
public interface Enumerator {
    /** Returns the name that users write, in any letter case. */
    String label();

    /** Returns the number that users may write instead; for a flag, its bit. */
    int number();
}
