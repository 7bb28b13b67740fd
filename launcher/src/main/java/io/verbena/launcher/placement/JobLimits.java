package io.verbena.launcher.placement;

import io.verbena.mca.VerbenaException;

/** Bounds far above real jobs, so that a slip of the keyboard is refused and does not fill mpirun's memory. */
final class JobLimits {
    static final int RANKS = 4_000_000;
    static final int HOSTS = 200_000;
    static final int FILE_BYTES = 16 << 20;

    private JobLimits() {}

    /**
     * Reads a count that a user or a scheduler wrote.
     *
     * @param what names the value and where it stands, as the subject of a sentence
     */
    static int number(String text, int least, int most, String what) {
        int value;
        try {
            value = Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            value = Integer.MIN_VALUE;
        }
        if (value < least || value > most) {
            throw new VerbenaException(
                    what + " must be a number from " + least + " to " + most + ", but it is \"" + text + "\".",
                    "Give a whole number in that range.");
        }
        return value;
    }
}
