package mpi;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.object.ObjectMessages;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import org.jspecify.annotations.Nullable;

/** What a receive, a probe or a wait has found. */
@Hot
public class Status extends mpjdev.Status implements Freeable {
    private long bytes;
    private boolean cancelled;

    /** The status of a request that is not active: it has no source, no tag and no elements. */
    public Status() {
        source = Calls.ANY;
        tag = Calls.ANY;
    }

    /** Of a message whose datatype is not known. */
    @Inline
    static Status of(int source, int tag, long bytes) {
        Status status = new Status();
        status.source = Calls.rankOf(source);
        status.tag = Tags.ofStatus(tag);
        status.bytes = bytes;
        status.countInBytes = (int) Math.min(bytes, Integer.MAX_VALUE);
        status.count = Calls.UNDEFINED;
        status.numEls = Calls.UNDEFINED;
        return status;
    }

    /** Of a receive that is done, and that asked for so many elements. */
    @Hot
    static Status of(Operation done, Datatype type, int asked) {
        if (done.outcome() == Outcome.CANCELLED) {
            return ofSend(done);
        }
        Status status = of(done.source(), done.tag(), done.bytes());
        status.type = type.base.section;
        status.numEls = status.elementsOf(type);
        status.count = type.size == 1 ? status.numEls : type.size == 0 ? asked : status.countOf(type);
        return status;
    }

    @Inline
    static Status ofSend(Operation done) {
        Status status = new Status();
        status.cancelled = done.outcome() == Outcome.CANCELLED;
        return status;
    }

    /** How many elements of a datatype the message has, or {@code MPI.UNDEFINED} if the last is not whole. */
    @Hot
    public int Get_count(Datatype datatype) throws MPIException {
        return checked(datatype).size == 0 ? Math.max(count, 0) : countOf(datatype);
    }

    /** How many elements of an array the message has. */
    public int Get_elements(Datatype datatype) throws MPIException {
        return checked(datatype).size == 0 ? Calls.UNDEFINED : elementsOf(datatype);
    }

    /** Whether the request was cancelled. */
    public boolean Test_cancelled() throws MPIException {
        return cancelled;
    }

    @Override
    public void free() {}

    @Inline
    private static Datatype checked(@Nullable Datatype type) {
        if (type == null) {
            throw new MPIException("the datatype is null");
        }
        return type;
    }

    @Inline
    private int elementsOf(Datatype datatype) {
        if (datatype.plainMap == null) {
            return (int) Math.max(0, bytes - ObjectMessages.HEADER);
        }
        int width = datatype.base.width;
        return (bytes & (width - 1)) != 0 ? Calls.UNDEFINED : (int) (bytes >> Integer.numberOfTrailingZeros(width));
    }

    @Inline
    private int countOf(Datatype datatype) {
        int elements = elementsOf(datatype);
        return elements < 0 || elements % datatype.size != 0 ? Calls.UNDEFINED : elements / datatype.size;
    }
}
