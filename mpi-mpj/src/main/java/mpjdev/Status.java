package mpjdev;

import io.verbena.platform.jit.Hot;
import org.jspecify.annotations.Nullable;

/** The fields of {@code mpi.Status}. */
@Hot
public class Status {
    /** The sender's rank. */
    public int source;

    /** The message's tag. */
    public int tag;

    /** After a call on an array of requests, which of them this belongs to. */
    public int index;

    /** After a receive, the elements of its datatype that have arrived. After a probe use {@code Get_count}. */
    public int count;

    /** After a receive, the elements of the array that it has filled. After a probe use {@code Get_elements}. */
    public int numEls;

    /** The bytes of a message of primitives. */
    public int countInBytes;

    /** After a receive, the type of the elements. */
    public mpjbuf.@Nullable Type type;

    /** With every field zero. */
    public Status() {}
}
