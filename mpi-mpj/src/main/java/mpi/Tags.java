package mpi;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.pml.Pml;

/** Turns tags into the runtime's, and back. MPJ Express allows negative ones, which travel in a band of high tags that is kept for them. */
@Hot
final class Tags {
    private static final int MOST_NEGATIVE = 1 << 15;

    private static int bandStart;
    private static int bandEnd;

    private Tags() {}

    /** Places the band where no round number falls, and returns the tag below it. */
    static int reserveBand(int maxTag) {
        bandEnd = maxTag / 7 * 6;
        bandStart = bandEnd - Math.min(MOST_NEGATIVE, maxTag / 8);
        return bandStart - 1;
    }

    @Inline
    static int ofSend(int tag) {
        return tag >= 0 && tag < bandStart ? tag : ofRare(tag);
    }

    @Inline
    static int ofReceive(int tag) {
        return tag == Calls.ANY ? Pml.ANY : ofSend(tag);
    }

    @Inline
    static int ofStatus(int tag) {
        return tag < 0 ? Calls.ANY : tag >= bandStart && tag < bandEnd ? tag - bandEnd : tag;
    }

    @Cold
    private static int ofRare(int tag) {
        if (tag < bandStart - bandEnd || (tag >= 0 && tag < bandEnd)) {
            throw new MpiError(
                    ErrorClass.TAG,
                    "the tag is " + tag + "; use tags from " + (bandStart - bandEnd) + " to " + (bandStart - 1));
        }
        return tag < 0 ? bandEnd + tag : tag;
    }
}
