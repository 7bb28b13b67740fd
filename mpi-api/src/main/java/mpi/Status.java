package mpi;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;

/** What a finished operation, or a probe, has to say: the message's source, tag and size. */
@Hot
public final class Status {
    int source;
    int tag;
    long bytes;
    private int error;
    private int index;
    private boolean cancelled;

    /** The empty status, as of a null request. */
    Status() {
        this(MPI.ANY_SOURCE, MPI.ANY_TAG, 0);
    }

    Status(int source, int tag, long bytes) {
        this.source = source;
        this.tag = tag;
        this.bytes = bytes;
    }

    Status(Envelope message) {
        this(message.source(), message.tag(), message.bytes());
    }

    static Status of(Operation done) {
        if (done.outcome() != Outcome.CANCELLED) {
            return new Status(done.source(), done.tag(), done.bytes());
        }
        Status status = new Status();
        status.cancelled = true;
        return status;
    }

    /** Returns the sender's rank. */
    public int getSource() {
        return source;
    }

    /** Returns the message's tag. */
    public int getTag() {
        return tag;
    }

    /** Returns {@code MPI.SUCCESS}, or how the request failed, in {@link MPIException#getStatuses()} or from a query. */
    public int getError() {
        return error;
    }

    /** Returns the request's place in the array, after a call that completes any or some of an array. */
    public int getIndex() {
        return index;
    }

    /** Returns the number of whole elements, or {@code MPI.UNDEFINED} if one is cut or the number is no {@code int}. */
    public int getCount(Datatype datatype) throws MPIException {
        return narrowed(getCountX(datatype));
    }

    /** Like {@link #getCount}, for messages of any size. */
    public long getCountX(Datatype datatype) throws MPIException {
        TypeMap type = mapOf(datatype);
        return type.size() == 0 ? 0 : defined(type.countIn(bytes));
    }

    /** Returns the number of primitives, or {@code MPI.UNDEFINED} if one is cut or the number is no {@code int}. */
    public int getElements(Datatype datatype) throws MPIException {
        return narrowed(mapOf(datatype).elementsIn(bytes));
    }

    /** Like {@link #getElements}, for messages of any size. */
    public Count getElementsX(Datatype datatype) throws MPIException {
        return new Count(defined(mapOf(datatype).elementsIn(bytes)));
    }

    /** Tells whether the operation was cancelled in time. */
    public boolean isCancelled() throws MPIException {
        Calls.get();
        return cancelled;
    }

    /** Sets what {@link #isCancelled()} says. */
    public void setCancelled(boolean flag) throws MPIException {
        Calls.get();
        cancelled = flag;
    }

    /** Sets the size to that of so many primitives of a datatype. */
    public void setElements(Datatype datatype, int count) throws MPIException {
        setElementsX(datatype, new Count(count));
    }

    /** Like {@link #setElements}, for any size. */
    public void setElementsX(Datatype datatype, Count count) throws MPIException {
        TypeMap type = mapOf(datatype);
        try {
            long elements =
                    Arguments.given(count, ErrorClass.COUNT, "the count").getCount();
            if (elements < 0) {
                throw new MpiError(ErrorClass.COUNT, "the count is " + elements + ", and must not be negative");
            }
            bytes = Math.max(0, type.bytesIn(elements));
        } catch (ArithmeticException e) {
            throw Calls.raise(new MpiError(ErrorClass.COUNT, count + " elements are larger than any message", e));
        } catch (MpiError e) {
            throw Calls.raise(e);
        }
    }

    /** Sets the source, for a {@link GeneralizedRequest}. */
    public void setSource(int source) {
        this.source = source;
    }

    /** Sets the tag, for a {@link GeneralizedRequest}. */
    public void setTag(int tag) {
        this.tag = tag;
    }

    /** Sets what {@link #getError()} says. */
    public void setError(int error) {
        this.error = error;
    }

    @Override
    public String toString() {
        return cancelled ? "Status[cancelled]" : "Status[source " + source + ", tag " + tag + ", " + bytes + " bytes]";
    }

    boolean wasCancelled() {
        return cancelled;
    }

    Status at(int index) {
        this.index = index;
        return this;
    }

    private static TypeMap mapOf(Datatype datatype) throws MPIException {
        Calls.get();
        try {
            return Datatype.describedBy(datatype);
        } catch (MpiError e) {
            throw Calls.raise(e);
        }
    }

    private static long defined(long count) {
        return count < 0 ? MPI.UNDEFINED : count;
    }

    private static int narrowed(long count) {
        return count < 0 || count > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) count;
    }
}
