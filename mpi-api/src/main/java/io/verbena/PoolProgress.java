package io.verbena;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/**
 * How far a {@link Pool} has got. Its text is a line for a log.
 *
 * @param total the tasks so far, with the inputs that a {@code map} over a collection has yet to submit
 * @param ended those that have succeeded, failed or been cancelled
 * @param failed those that have failed
 * @param running those that a worker has now
 * @param workers the workers that are not known to be lost
 * @param elapsed the time since the pool's start
 */
public record PoolProgress(long total, long ended, long failed, int running, int workers, Duration elapsed) {
    /** Estimates the time that the other tasks will take, once some have ended. */
    public Optional<Duration> remaining() {
        return ended == 0
                ? Optional.empty()
                : Optional.of(Duration.ofMillis((long) ((double) elapsed.toMillis() / ended * (total - ended))));
    }

    /** Returns a line such as {@code pool: 120 of 500 tasks (24%), 3 failed, 4 workers, 0:12 elapsed, about 0:38 left}. */
    @Override
    public String toString() {
        return "pool: " + ended + " of " + total + " tasks"
                + (total == 0 ? "" : " (" + 100 * ended / total + "%)")
                + (failed == 0 ? "" : ", " + failed + " failed")
                + ", " + workers + (workers == 1 ? " worker, " : " workers, ") + clock(elapsed) + " elapsed"
                + remaining()
                        .filter(_ -> ended < total)
                        .map(left -> ", about " + clock(left) + " left")
                        .orElse("");
    }

    private static String clock(Duration time) {
        return time.toHours() == 0
                ? String.format(Locale.ROOT, "%d:%02d", time.toMinutes(), time.toSecondsPart())
                : String.format(
                        Locale.ROOT, "%d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart());
    }
}
