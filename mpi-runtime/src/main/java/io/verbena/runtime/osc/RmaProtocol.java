package io.verbena.runtime.osc;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.datatype.Predefined;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.op.PredefinedOp;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The messages of a window, which has a communicator to itself.
 *
 * <pre>
 * request:  | kind | op | element | runs' size | data's size | runs | data |
 *           |&lt;--------------- five longs ------------------&gt;|&lt;---- body ----&gt;|
 * </pre>
 *
 * <p>A body that does not fit in {@link #INLINE} follows as its own message. A {@link #LONG_PUT} has its data alone in
 * that message, to be received in place. A target serves requests in order, and so replies in order. An empty reply
 * means that it refused the access, and the error class follows as one byte with {@link #REFUSAL_TAG}.
 */
final class RmaProtocol {
    static final int STREAM = CommCore.POINT_TO_POINT;

    static final int REQUEST_TAG = 0;
    static final int BODY_TAG = 1;
    static final int REPLY_TAG = 2;
    static final int GRANT_TAG = 3;
    static final int POST_TAG = 4;
    static final int COMPLETE_TAG = 5;
    static final int REFUSAL_TAG = 6;

    static final int PUT = 0;
    static final int LONG_PUT = 1;
    static final int GET = 2;
    static final int ACCUMULATE = 3;
    static final int GET_ACCUMULATE = 4;
    static final int COMPARE_AND_SWAP = 5;
    /** This and the unlocks get one byte back, or none if an access since the last such reply was refused. */
    static final int FLUSH = 6;

    static final int UNLOCK_SHARED = 7;
    static final int UNLOCK_EXCLUSIVE = 8;
    static final int LOCK_SHARED = 9;
    static final int LOCK_EXCLUSIVE = 10;

    static final int HEADER = 5 * Long.BYTES;
    static final int INLINE = 2048;

    private static final List<PredefinedOp> OPS = List.of(PredefinedOp.values());
    private static final List<Predefined> ELEMENTS = List.of(Predefined.values());

    private RmaProtocol() {}

    static void writeHeader(
            MemorySegment to,
            int kind,
            int primitives,
            PredefinedOp op,
            Predefined element,
            long runsSize,
            long dataSize) {
        to.setAtIndex(JAVA_LONG, 0, (long) primitives << Integer.SIZE | kind);
        to.setAtIndex(JAVA_LONG, 1, OPS.indexOf(op));
        to.setAtIndex(JAVA_LONG, 2, ELEMENTS.indexOf(element));
        to.setAtIndex(JAVA_LONG, 3, runsSize);
        to.setAtIndex(JAVA_LONG, 4, dataSize);
    }

    static int kind(MemorySegment header) {
        return (int) header.getAtIndex(JAVA_LONG, 0);
    }

    /** Those of the target datatype, which share the first word with the kind. */
    static int primitives(MemorySegment header) {
        return (int) (header.getAtIndex(JAVA_LONG, 0) >>> Integer.SIZE);
    }

    static PredefinedOp op(MemorySegment header) {
        return OPS.get((int) header.getAtIndex(JAVA_LONG, 1));
    }

    static TypeMap element(MemorySegment header) {
        return TypeMap.of(ELEMENTS.get((int) header.getAtIndex(JAVA_LONG, 2)));
    }

    static long runsSize(MemorySegment header) {
        return header.getAtIndex(JAVA_LONG, 3);
    }

    static long dataSize(MemorySegment header) {
        return header.getAtIndex(JAVA_LONG, 4);
    }
}
