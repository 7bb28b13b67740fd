package io.verbena.platform.report;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a rank is.
 *
 * @param lines what to say of it, in order
 * @param waits what keeps it from going on; empty unless it needs every one of them, and has no other thread in MPI
 * @param collectives for each of its communicators, by a key that is the same in all members, the collective calls begun
 * @param standstill null unless it did nothing but wait while it was watched
 */
public record RankState(
        List<Line> lines,
        List<Wait> waits,
        Map<String, Integer> collectives,
        @Nullable Standstill standstill) implements RankReport {
    public static final int NO_PEER = -1;

    /** A rank that is not known to stand still. */
    public RankState(List<Line> lines, List<Wait> waits, Map<String, Integer> collectives) {
        this(lines, waits, collectives, null);
    }

    /** A rank of which only one thing is known. */
    public static RankState of(String text) {
        return new RankState(List.of(Line.of(text)), List.of(), Map.of());
    }

    /** A text that may name one rank of the job, which is kept apart so that lines that differ only in it can be folded. */
    public record Line(String before, int peer, String after) implements Serializable {
        public static Line of(String text) {
            return new Line(text, NO_PEER, "");
        }

        /** The whole text, for one rank. */
        public String plain() {
            return before + (peer == NO_PEER ? "" : "rank " + peer) + after;
        }
    }

    /**
     * A rank waits, and nothing moves in it.
     *
     * @param moves the same in two answers only if nothing has moved between them
     * @param doubt why it may go on without another rank's help, such as "has an open port"; empty if it cannot
     * @param holdsException whether a {@link ControlMessage#RELEASE} would bring an exception to light
     */
    public record Standstill(int moves, String doubt, boolean holdsException) implements Serializable {}

    /** A reason not to go on. */
    public sealed interface Wait extends Serializable {}

    /** Waits for a rank of the job to send or to receive. */
    public record ForPeer(int peer) implements Wait {}

    /** Waits in a communicator's collective call, of which the first has the number 1. */
    public record InCollective(String communicator, int number) implements Wait {}

    /** Waits for all ranks to call Finalize. */
    public record InFinalize() implements Wait {}
}
