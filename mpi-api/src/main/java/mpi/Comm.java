package mpi;

import io.verbena.runtime.buffer.Epilogue;
import io.verbena.runtime.comm.CommConstructor;
import io.verbena.runtime.comm.Communicator;
import io.verbena.runtime.comm.Groups;
import io.verbena.runtime.comm.IntercommConstructor;
import io.verbena.runtime.comm.Relay;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A communicator: processes that exchange messages which no other communicator's calls can see.
 *
 * <p><b>Buffers.</b> Every call takes a primitive array, a heap or direct NIO buffer, or a {@code MemorySegment}. Data
 * starts at index 0, whatever a buffer's position and limit; use {@code MPI.slice} to start elsewhere. Counts are in
 * elements of the datatype, and a call that would reach outside its buffer fails before any byte moves.
 *
 * <p><b>Errors</b> go to the {@linkplain #setErrhandler error handler}, which at first ends the job.
 *
 * <p>Calls that make or free a communicator are collective: all members make them, in the same order.
 */
public class Comm extends CommProperties implements Freeable, Cloneable {
    /** For {@link Intracomm#splitType}: processes that can share memory. */
    public static final int TYPE_SHARED = 0;

    private static final Keyvals<Comm> KEYVALS = new Keyvals<>();

    @SuppressWarnings("this-escape")
    final Attributes<Comm> attributes = new Attributes<>(KEYVALS, this);

    private @Nullable Request request;

    Comm() {}

    /** The communicator behind an argument. */
    static Communicator communicatorOf(@Nullable Comm comm) {
        return Arguments.given(comm, ErrorClass.COMM, "the communicator").live();
    }

    /** Like {@link #dup()}, with any {@link MPIException} wrapped in an unchecked one. */
    @Override
    public Comm clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** Makes a communicator with the same processes, topology, hints and error handler, and copies the attributes. */
    public Comm dup() throws MPIException {
        return call(library -> duplicate(library, hints));
    }

    /** Like {@link #dup()}, with other hints. */
    public Comm dupWithInfo(Info info) throws MPIException {
        return call(library -> duplicate(library, Info.hintsOf(info)));
    }

    /** Starts a {@link #dup()}. The result may be used once its {@link #getRequest()} is complete. */
    public Comm iDup() throws MPIException {
        return call(library -> {
            CommConstructor.Duplicate making = derive(library).startDuplicate();
            Comm copy = likeThis(hints);
            copy.forming = true;
            copy.absence = "is not ready; wait for its getRequest()";
            Epilogue arrival = _ -> {
                copy.communicator = making.result();
                copy.forming = false;
            };
            copy.request = new Request(making.operation(), arrival, errors);
            try {
                attributes.copyTo(copy.attributes);
            } catch (MpiError e) {
                copy.request.finishUninterruptibly();
                copy.free();
                throw e;
            }
            return copy;
        });
    }

    /** Returns the request of the {@link #iDup()} that made this communicator; null if none did. */
    public @Nullable Request getRequest() {
        return request;
    }

    /**
     * Returns {@code MPI.IDENT} for one communicator, {@code MPI.CONGRUENT} for the same processes in the same order,
     * {@code MPI.SIMILAR} if only the order differs, and else {@code MPI.UNEQUAL}.
     */
    public static int compare(Comm first, Comm second) throws MPIException {
        return Library.call(_ ->
                Groups.compare(communicatorOf(first), communicatorOf(second)).code());
    }

    /**
     * Makes an intercommunicator of two disjoint groups. Collective over both; each calls it with its own communicator.
     * This communicator is where the two leaders meet, and counts only for them.
     *
     * @param localLeader the leader's rank in {@code localComm}
     * @param remoteLeader the other leader's rank in this communicator
     * @param tag one that no other message between the leaders has just now
     */
    public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
            throws MPIException {
        Library.call(_ -> communicatorOf(localComm));
        return localComm.call(library -> {
            Communicator side = localComm.live();
            if (side.isInter()) {
                throw new MpiError(ErrorClass.COMM, "each side must be an intracommunicator");
            }
            Groups.checkRank(side.local().group(), localLeader);
            // The checks are part of the leader's swap, whose failure its whole side hears of.
            IntercommConstructor.Leaders leaders = own -> {
                Groups.checkRank(live().remote().group(), remoteLeader);
                library.pointToPoint.checkTag(tag);
                return Relay.swap(live(), remoteLeader, tag, own);
            };
            return localComm.child(
                    new Intercomm(), IntercommConstructor.join(library.communicators, side, localLeader, leaders));
        });
    }

    /** Deletes the attributes and makes the handle null. Operations that are under way still end as usual. */
    @Override
    public final void free() throws MPIException {
        run(library -> {
            if (isPredefined()) {
                throw new MpiError(ErrorClass.COMM, "COMM_WORLD and COMM_SELF cannot be freed");
            }
            attributes.clear();
            release(library);
        });
    }

    @Override
    public final void close() throws MPIException {
        if (!isNull() && !isPredefined() && Library.isRunning()) {
            free();
        }
    }

    /** Waits until every member has called it, and then frees the communicator. */
    public final void disconnect() throws MPIException {
        run(_ -> {
            if (!isPredefined()) {
                barrier();
            }
            free();
        });
    }

    /** Sets {@code inOutBuf} to {@code inBuf op inOutBuf}, element by element, in this process alone. */
    public static void reduceLocal(@Nullable Object inBuf, @Nullable Object inOutBuf, int count, Datatype type, Op op)
            throws MPIException {
        ReductionCalls.reduceLocal(inBuf, inOutBuf, count, type, op);
    }

    /** Makes a key for attributes. Their values are copied by serialization, and duplicates inherit them. */
    public static int createKeyval() throws MPIException {
        return Library.call(_ -> KEYVALS.create());
    }

    /**
     * Makes a key for attributes that are held by reference.
     *
     * @param copier null if duplicates are not to inherit them
     * @param deleter null if there is nothing to release
     */
    public static int createKeyval(@Nullable AttributeCopier<Comm> copier, @Nullable AttributeDeleter<Comm> deleter)
            throws MPIException {
        return Library.call(_ -> KEYVALS.create(copier, deleter));
    }

    /** Frees a key. Attributes that use it stay until they are deleted. */
    public static void freeKeyval(int keyval) throws MPIException {
        Library.run(_ -> KEYVALS.free(keyval));
    }

    /** Sets an attribute, deleting any earlier value. */
    public final void setAttr(int keyval, @Nullable Object value) throws MPIException {
        run(_ -> attributes.set(keyval, value));
    }

    /**
     * Returns an attribute, or null if it is not set. The predefined ones, such as {@code MPI.TAG_UB}, are of class
     * {@code Integer}, but for {@code MPI.WTIME_IS_GLOBAL}, which is a {@code Boolean}.
     */
    public final @Nullable Object getAttr(int keyval) throws MPIException {
        return this.<@Nullable Object>call(library -> {
            Object predefined = Environment.attribute(library.instance, keyval);
            return predefined != null ? predefined : attributes.get(keyval);
        });
    }

    /** Deletes an attribute, if it is set. */
    public final void deleteAttr(int keyval) throws MPIException {
        run(_ -> attributes.delete(keyval));
    }

    /** A null handle of this one's class. */
    Comm blank() {
        return new Comm();
    }

    final CommConstructor derive(Library library) {
        return new CommConstructor(library.communicators, live());
    }

    /** Fills a null handle with a communicator made from this one, if this process has one. */
    final <C extends Comm> C child(C handle, @Nullable Communicator made) {
        handle.communicator = made;
        handle.errors.setHandler(errors.handler());
        return handle;
    }

    private Comm duplicate(Library library, Map<String, String> newHints) throws MPIException {
        Comm copy = likeThis(newHints);
        copy.communicator = derive(library).duplicate();
        try {
            attributes.copyTo(copy.attributes);
        } catch (MpiError e) {
            copy.free();
            throw e;
        }
        return copy;
    }

    private Comm likeThis(Map<String, String> newHints) {
        Comm copy = child(blank(), null);
        copy.topology = topology;
        copy.hints = newHints;
        return copy;
    }

    private boolean isPredefined() {
        return equals(MPI.COMM_WORLD) || equals(MPI.COMM_SELF);
    }
}
