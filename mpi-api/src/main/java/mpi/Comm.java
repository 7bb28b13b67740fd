package mpi;

import static io.verbena.runtime.CollectiveCalls.IN_PLACE;
import static io.verbena.runtime.coll.Collective.ALLGATHER;
import static io.verbena.runtime.coll.Collective.ALLGATHERV;
import static io.verbena.runtime.coll.Collective.ALLREDUCE;
import static io.verbena.runtime.coll.Collective.ALLTOALL;
import static io.verbena.runtime.coll.Collective.ALLTOALLV;
import static io.verbena.runtime.coll.Collective.ALLTOALLW;
import static io.verbena.runtime.coll.Collective.BARRIER;
import static io.verbena.runtime.coll.Collective.BCAST;
import static io.verbena.runtime.coll.Collective.GATHER;
import static io.verbena.runtime.coll.Collective.GATHERV;
import static io.verbena.runtime.coll.Collective.NEIGHBOR_ALLGATHER;
import static io.verbena.runtime.coll.Collective.NEIGHBOR_ALLTOALL;
import static io.verbena.runtime.coll.Collective.REDUCE;
import static io.verbena.runtime.coll.Collective.REDUCE_SCATTER;
import static io.verbena.runtime.coll.Collective.REDUCE_SCATTER_BLOCK;
import static io.verbena.runtime.coll.Collective.SCATTER;
import static io.verbena.runtime.coll.Collective.SCATTERV;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.CollectiveCalls;
import io.verbena.runtime.CommHandle;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.Packing;
import io.verbena.runtime.attribute.AttributeTable;
import io.verbena.runtime.attribute.Keyvals;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.op.ReduceOp;
import io.verbena.runtime.p2p.PointToPoint;
import io.verbena.runtime.p2p.SendMode;
import io.verbena.runtime.topo.CartTopology;
import io.verbena.runtime.topo.GraphTopology;
import io.verbena.runtime.topo.VirtualTopology;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.progress.Operation;
import java.nio.Buffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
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
public class Comm implements Freeable, Cloneable {
    /** For {@link Intracomm#splitType}: processes that can share memory. */
    public static final int TYPE_SHARED = 0;

    static final boolean BLOCKING = true;
    static final boolean STARTED = false;

    private static final Keyvals<Comm> KEYVALS = new Keyvals<>(Calls.KEYVALS_MADE);

    @SuppressWarnings("this-escape")
    final ErrorRoute errors = new ErrorRoute(this, Errhandler.FATAL);

    @SuppressWarnings("this-escape")
    final AttributeTable<Comm> attributes = new AttributeTable<>(KEYVALS, this);

    /** Never changed in place, so duplicates may share it. */
    Map<String, String> hints = Map.of();

    private @Nullable CommHandle handle;
    private String name = "";

    /** Why there is no handle. */
    private String absence = "is null";

    /** Whether {@link #iDup} is still making it. */
    private boolean forming;

    private @Nullable Request request;

    Comm() {}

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
        return duplicate(() -> hints);
    }

    /** Like {@link #dup()}, with other hints. */
    public Comm dupWithInfo(Info info) throws MPIException {
        return duplicate(() -> Info.hintsOf(info));
    }

    /** Starts a {@link #dup()}. The result may be used once its {@link #getRequest()} is complete. */
    public Comm iDup() throws MPIException {
        return startDuplicate(() -> hints);
    }

    /** Like {@link #iDup()}, with other hints. */
    public Comm iDupWithInfo(Info info) throws MPIException {
        return startDuplicate(() -> Info.hintsOf(info));
    }

    private Comm startDuplicate(Supplier<Map<String, String>> newHints) throws MPIException {
        return call(live -> {
            Comm copy = child(blank(), null);
            copy.hints = live.collectively(_ -> newHints.get());
            copy.forming = true;
            copy.absence = "is not ready; wait for its getRequest()";
            copy.request = newRequest(live.startDuplicate(copy::bind));
            return withAttributes(copy);
        });
    }

    /**
     * Makes every call on this communicator that involves another process fail with {@code ERR_REVOKED}, here at once and soon
     * for every member, but for {@link #agree} and {@link #shrink}. It is not collective. Needs {@code mpirun --with-ft ulfm}, as do those.
     */
    public final void revoke() throws MPIException {
        run(live -> live.faults().revoke());
    }

    /** Tells whether this process knows the communicator to be revoked. */
    public final boolean isRevoked() throws MPIException {
        return call(live -> live.faults().isRevoked());
    }

    /** Returns the members that this process knows to be lost. A later result starts with an earlier one. */
    public final Group getFailed() throws MPIException {
        return call(live -> new Group(live.faults().failed()));
    }

    /**
     * Acknowledges the first {@code count} of {@link #getFailed()}, or as many as there are, and returns how many are acknowledged
     * in all. Those no longer fail a receive from {@code ANY_SOURCE}, nor {@link #agree} once every member has acknowledged them.
     */
    public final int ackFailed(int count) throws MPIException {
        return call(live -> live.faults().acknowledge(count));
    }

    /**
     * Collective. Returns to every survivor the same bitwise AND of the members' flags; on an intercommunicator, of the other
     * side's. If a member is lost and some survivor has not acknowledged that, they all get {@code ERR_PROC_FAILED} instead.
     */
    public final int agree(int flag) throws MPIException {
        int[] agreed = {flag};
        iAgree(agreed).finishUninterruptibly();
        return agreed[0];
    }

    /** Starts an {@link #agree} on {@code flag[0]}. Completing the request stores the result there, even if it fails. */
    public final Request iAgree(int[] flag) throws MPIException {
        return call(live -> {
            if (Arguments.given(flag, "the flag").length == 0) {
                throw new MpiError(ErrorClass.ARG, "the flag's array is empty");
            }
            return newRequest(live.faults().startAgree(flag[0], agreed -> flag[0] = agreed));
        });
    }

    /**
     * Collective. Returns a communicator of the survivors, in their old order and with no topology, whoever is lost meanwhile. It
     * is a null one if the other side of an intercommunicator has no survivor.
     */
    public Comm shrink() throws MPIException {
        Comm survivors = iShrink();
        Objects.requireNonNull(survivors.request).finishUninterruptibly();
        survivors.request = null;
        return survivors;
    }

    /** Starts a {@link #shrink}. The result can be used once its {@link #getRequest()} is complete. */
    public Comm iShrink() throws MPIException {
        return call(live -> {
            Comm survivors = child(live.isInter() ? new Intercomm() : new Intracomm(), null);
            survivors.forming = true;
            survivors.absence = "is not ready; wait for its getRequest()";
            survivors.request = newRequest(live.faults().startShrink(made -> {
                survivors.forming = false;
                survivors.absence = "is null";
                if (made != null) {
                    survivors.bind(made);
                }
            }));
            return survivors;
        });
    }

    /** Returns the request of the {@link #iDup()} or {@link #iShrink()} that made this communicator; null if none did. */
    public @Nullable Request getRequest() {
        return request;
    }

    /**
     * Returns {@code MPI.IDENT} for one communicator, {@code MPI.CONGRUENT} for the same processes in the same order,
     * {@code MPI.SIMILAR} if only the order differs, and else {@code MPI.UNEQUAL}.
     */
    public static int compare(Comm first, Comm second) throws MPIException {
        return Calls.call(_ -> handleOf(first).compare(handleOf(second)));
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
        Calls.call(_ -> handleOf(localComm));
        return localComm.construct(
                new Intercomm(), side -> side.createIntercomm(localLeader, this::live, remoteLeader, tag));
    }

    /** Deletes the attributes and makes the handle null. Operations that are under way still end as usual. */
    @Override
    public final void free() throws MPIException {
        run(live -> {
            if (isPredefined()) {
                throw new MpiError(ErrorClass.COMM, "COMM_WORLD and COMM_SELF cannot be freed");
            }
            attributes.clear();
            live.free();
            unbind();
        });
    }

    @Override
    public final void close() throws MPIException {
        if (!isNull() && !isPredefined() && Calls.isRunning()) {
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
        reduceLocal(inBuf, inOutBuf, (long) count, type, op);
    }

    /** Like the other {@code reduceLocal}, for any count. */
    public static void reduceLocal(@Nullable Object inBuf, @Nullable Object inOutBuf, long count, Datatype type, Op op)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            runtime.self()
                    .collectives()
                    .reduceLocal(inBuf, inOutBuf, count, Datatype.mapOf(type), Op.reductionOf(op, type));
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Makes a key for attributes. Their values are copied by serialization, and duplicates inherit them. */
    public static int createKeyval() throws MPIException {
        return Calls.call(_ -> KEYVALS.create());
    }

    /**
     * Makes a key for attributes that are held by reference.
     *
     * @param copier null if duplicates are not to inherit them
     * @param deleter null if there is nothing to release
     */
    public static int createKeyval(@Nullable AttributeCopier<Comm> copier, @Nullable AttributeDeleter<Comm> deleter)
            throws MPIException {
        return Calls.call(
                _ -> KEYVALS.create(copier == null ? null : copier::copy, deleter == null ? null : deleter::delete));
    }

    /** Frees a key. Attributes that use it stay until they are deleted. */
    public static void freeKeyval(int keyval) throws MPIException {
        Calls.run(_ -> KEYVALS.free(keyval));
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
        return this.<@Nullable Object>call(_ -> {
            Object predefined = Environment.attribute(Calls.running(), keyval);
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

    private boolean isPredefined() {
        return equals(MPI.COMM_WORLD) || equals(MPI.COMM_SELF);
    }

    /** Returns the number of processes; in an intercommunicator, on this side. */
    public int getSize() throws MPIException {
        return checked().size();
    }

    /** Returns this process's rank, from 0 to {@code getSize() - 1}. */
    public int getRank() throws MPIException {
        return checked().rank();
    }

    /** Tells whether this is an intercommunicator. */
    public boolean isInter() throws MPIException {
        return checked().isInter();
    }

    /** Returns the processes; in an intercommunicator, those on this side. */
    public Group getGroup() throws MPIException {
        return new Group(checked().group());
    }

    /** Tells whether the handle has been freed, or came from a call that made no communicator for this process. */
    public boolean isNull() {
        return handle == null && !forming;
    }

    /** Returns {@code MPI.CART}, {@code MPI.GRAPH}, {@code MPI.DIST_GRAPH}, or {@code MPI.UNDEFINED} for no topology. */
    public int getTopology() throws MPIException {
        VirtualTopology topology = checked().topology();
        if (topology == null) {
            return MPI.UNDEFINED;
        }
        if (topology instanceof CartTopology) {
            return MPI.CART;
        }
        return topology instanceof GraphTopology ? MPI.GRAPH : MPI.DIST_GRAPH;
    }

    /** Returns the name, which is empty until one is set. */
    public String getName() throws MPIException {
        return call(_ -> name);
    }

    /** Sets the name that error messages use. It is cut to fewer than {@code MPI.MAX_OBJECT_NAME} characters. */
    public void setName(String name) throws MPIException {
        run(_ -> rename(Arguments.objectName(name)));
    }

    /** Returns a copy of the hints that have been set, and the kinds of memory that calls take. */
    public Info getInfo() throws MPIException {
        return call(_ -> Info.reporting(hints));
    }

    /** Adds hints, or changes their values. */
    public void setInfo(Info info) throws MPIException {
        run(_ -> {
            Map<String, String> merged = new LinkedHashMap<>(hints);
            merged.putAll(Info.hintsOf(info));
            hints = merged;
        });
    }

    /** Returns the error handler in force. */
    public Errhandler getErrhandler() throws MPIException {
        checked();
        return errors.handler();
    }

    /** Sets the error handler, which communicators made from this one inherit. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        run(live -> {
            errors.setHandler(errhandler);
            bind(live);
        });
    }

    /** Runs the error handler with a code, as if a call had failed. If the handler returns, so does this call. */
    public void callErrhandler(int errorCode) throws MPIException {
        checked();
        errors.call(errorCode);
    }

    /** Ends every process of the job, whichever communicator this is. The code becomes mpirun's exit status. */
    public void abort(int errorcode) throws MPIException {
        throw Calls.get().abort(errorcode, "the program called abort(" + errorcode + ") on " + this);
    }

    /** Sends {@code count} elements, and returns when the buffer may be reused, which may be before they are received. */
    public void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        sendStandard(buf, count, type, dest, tag);
    }

    /** Like {@link #send(Object, int, Datatype, int, int)}, for any count. */
    public void send(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        sendStandard(buf, count, type, dest, tag);
    }

    /** Sends, and returns only when a receive has matched the message. */
    public void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        sendIn(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Like {@link #sSend(Object, int, Datatype, int, int)}, for any count. */
    public void sSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        sendIn(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Sends a copy, and returns at once. Copies in flight must fit in the {@linkplain #attachBuffer attached buffer}. */
    public void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        sendIn(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Like {@link #bSend(Object, int, Datatype, int, int)}, for any count. */
    public void bSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        sendIn(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /**
     * Like {@link MPI#attachBuffer}, for the buffered sends on this communicator, which then use no other buffer.
     * Duplicates do not inherit it.
     *
     * @param buffer an array, or {@link MPI#BUFFER_AUTOMATIC}
     */
    public final void attachBuffer(byte[] buffer) throws MPIException {
        run(live -> live.messages.bufferedSends().attach(buffer));
    }

    /** Waits until every message in this communicator's buffer has left, and returns what was attached, or null. */
    public final byte @Nullable [] detachBuffer() throws MPIException {
        return (byte[]) this.<@Nullable Object>call(
                live -> live.messages.bufferedSends().detach());
    }

    /** Waits until the messages that are now in this communicator's buffer have left. The buffer stays attached. */
    public final void flushBuffer() throws MPIException {
        iFlushBuffer().finishUninterruptibly();
    }

    /** Starts {@link #flushBuffer()}. Messages that are buffered later do not hold the request up. */
    public final Request iFlushBuffer() throws MPIException {
        return call(live -> newRequest(live.messages.bufferedSends().startFlush()));
    }

    /** Sends to a receive that is known to be posted. It works as a standard send. */
    public void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        sendStandard(buf, count, type, dest, tag);
    }

    /** Like {@link #rSend(Object, int, Datatype, int, int)}, for any count. */
    public void rSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        sendStandard(buf, count, type, dest, tag);
    }

    /**
     * Receives a message of at most {@code count} elements. A shorter one leaves the rest of the buffer alone, and a
     * longer one is {@code ERR_TRUNCATE}.
     *
     * @param source a rank, {@code MPI.ANY_SOURCE} or {@code MPI.PROC_NULL}
     * @param tag a tag or {@code MPI.ANY_TAG}
     */
    public Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        return receive(buf, count, type, source, tag);
    }

    /** Like {@link #recv(Object, int, Datatype, int, int)}, for any count. */
    public Status recv(@Nullable Object buf, long count, Datatype type, int source, int tag) throws MPIException {
        return receive(buf, count, type, source, tag);
    }

    /** Sends and receives at once, so that a ring of such calls cannot deadlock. The buffers must not overlap. */
    public Status sendRecv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        return sendRecv(
                sendbuf,
                (long) sendcount,
                sendtype,
                dest,
                sendtag,
                recvbuf,
                (long) recvcount,
                recvtype,
                source,
                recvtag);
    }

    /** Like the other {@code sendRecv}, for any counts. */
    @Hot(apart = true)
    public Status sendRecv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            PointToPoint messages = live().messages;
            return finishReceive(
                    new Status(),
                    runtime,
                    messages,
                    messages.exchange(
                            sendbuf,
                            sendcount,
                            Datatype.mapOf(sendtype),
                            dest,
                            sendtag,
                            recvbuf,
                            recvcount,
                            Datatype.mapOf(recvtype),
                            source,
                            recvtag,
                            false));
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Sends what the buffer holds, and replaces it with what is received. */
    public Status sendRecvReplace(
            @Nullable Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        return sendRecvReplace(buf, (long) count, type, dest, sendtag, source, recvtag);
    }

    /** Like the other {@code sendRecvReplace}, for any count. */
    public Status sendRecvReplace(
            @Nullable Object buf, long count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            TypeMap map = Datatype.mapOf(type);
            PointToPoint messages = live().messages;
            return finishReceive(
                    new Status(),
                    runtime,
                    messages,
                    messages.exchange(buf, count, map, dest, sendtag, buf, count, map, source, recvtag, true));
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /**
     * Starts a {@code sendRecv}. The request is done when both halves are, and has the receive's status. Cancelling it
     * withdraws only the receive.
     */
    public Request iSendRecv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        return startExchange(
                sendbuf, sendcount, sendtype, dest, sendtag, recvbuf, recvcount, recvtype, source, recvtag, false);
    }

    /** Starts a {@code sendRecvReplace}, as {@link #iSendRecv} does. */
    public Request iSendRecvReplace(
            @Nullable Object buf, long count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        return startExchange(buf, count, type, dest, sendtag, buf, count, type, source, recvtag, true);
    }

    private Request startExchange(
            @Nullable Object out,
            long outCount,
            Datatype outType,
            int to,
            int outTag,
            @Nullable Object in,
            long inCount,
            Datatype inType,
            int from,
            int inTag,
            boolean replacing)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            return newRequest(live().messages
                    .startExchange(
                            out,
                            outCount,
                            Datatype.mapOf(outType),
                            to,
                            outTag,
                            in,
                            inCount,
                            Datatype.mapOf(inType),
                            from,
                            inTag,
                            replacing));
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Waits for a message that such a receive would match, and returns its status without receiving it. */
    public Status probe(int source, int tag) throws MPIException {
        return Objects.requireNonNull(look(source, tag, true));
    }

    /** Like {@link #probe}, but returns null at once if there is no such message. */
    public @Nullable Status iProbe(int source, int tag) throws MPIException {
        return look(source, tag, false);
    }

    @Hot(apart = true)
    private void sendStandard(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            live().messages.send(buf, count, Datatype.mapOf(type), dest, tag);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    private void sendIn(SendMode mode, @Nullable Object buf, long count, Datatype type, int dest, int tag)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            Operation send = live().messages.startSend(mode, buf, count, Datatype.mapOf(type), dest, tag, true);
            if (send != null) {
                runtime.requests.finish(send);
            }
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    @Hot(apart = true)
    private Status receive(@Nullable Object buf, long count, Datatype type, int source, int tag) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            PointToPoint messages = live().messages;
            return finishReceive(
                    new Status(),
                    runtime,
                    messages,
                    messages.startReceive(buf, count, Datatype.mapOf(type), source, tag, true));
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    private @Nullable Status look(int source, int tag, boolean blocking) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            Envelope found = live().messages.probe(source, tag, false, blocking);
            return found == null ? null : new Status(found);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Starts a standard send. The buffer must not change until the request is complete. */
    public Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Like {@link #iSend(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Request iSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Starts a send that is not done until a receive has matched it. */
    public Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Like {@link #isSend(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Request isSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Sends a copy, as {@code bSend} does. The request is done at once. */
    public Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Like {@link #ibSend(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Request ibSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Starts a send to a receive that is known to be posted. It works as a standard send. */
    public Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Like {@link #irSend(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Request irSend(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Posts a receive, as {@code recv} does. The buffer holds the message once the request is complete. */
    public Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return startReceive(buf, count, type, source, tag);
    }

    /** Like {@link #iRecv(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Request iRecv(@Nullable Object buf, long count, Datatype type, int source, int tag) throws MPIException {
        return startReceive(buf, count, type, source, tag);
    }

    /** Makes an inactive request that works as {@code iSend} each time it is started. */
    public Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Like {@link #sendInit(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Prequest sendInit(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Makes an inactive request that works as {@code isSend} each time it is started. */
    public Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Like {@link #sSendInit(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Prequest sSendInit(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Makes an inactive request that works as {@code ibSend} each time it is started. */
    public Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Like {@link #bSendInit(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Prequest bSendInit(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Makes an inactive request that works as {@code irSend} each time it is started. */
    public Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Like {@link #rSendInit(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Prequest rSendInit(@Nullable Object buf, long count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Makes an inactive request that works as {@code iRecv} each time it is started. */
    public Prequest recvInit(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return prepare(null, buf, count, type, source, tag);
    }

    /** Like {@link #recvInit(Buffer, int, Datatype, int, int)}, for any kind of buffer and any count. */
    public Prequest recvInit(@Nullable Object buf, long count, Datatype type, int source, int tag) throws MPIException {
        return prepare(null, buf, count, type, source, tag);
    }

    /**
     * Makes an inactive request for a send of {@code partitions} parts of {@code count} elements each. After a start, each
     * part leaves when it is {@linkplain Prequest#pready marked ready}. Only a {@link #precvInit} matches it: those with
     * the same ranks and tag pair up in the order in which they were made, and stay paired.
     */
    public Prequest psendInit(
            @Nullable Object buf, int partitions, long count, Datatype type, int dest, int tag, Info info)
            throws MPIException {
        return preparePartitioned(true, buf, partitions, count, type, dest, tag, info);
    }

    /**
     * Makes an inactive request for the receive of a {@link #psendInit}. It may have another number of partitions, but
     * must have the same size in all. Neither the source nor the tag may be a wildcard.
     */
    public Prequest precvInit(
            @Nullable Object buf, int partitions, long count, Datatype type, int source, int tag, Info info)
            throws MPIException {
        return preparePartitioned(false, buf, partitions, count, type, source, tag, info);
    }

    private Prequest preparePartitioned(
            boolean sending,
            @Nullable Object buf,
            int partitions,
            long count,
            Datatype type,
            int rank,
            int tag,
            Info info)
            throws MPIException {
        return call(live -> {
            Info.hintsOf(info);
            return PreparedRequest.of(
                    live.messages,
                    live.preparePartitioned(sending, buf, partitions, count, Datatype.mapOf(type), rank, tag),
                    errors);
        });
    }

    @Hot(apart = true)
    private Request startSend(SendMode mode, @Nullable Object buf, long count, Datatype type, int dest, int tag)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            Operation send = live().messages.startSend(mode, buf, count, Datatype.mapOf(type), dest, tag, false);
            return new Request(runtime.requests.adopt(send), errors);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    @Hot(apart = true)
    private Request startReceive(@Nullable Object buf, long count, Datatype type, int source, int tag)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            Operation receive = live().messages.startReceive(buf, count, Datatype.mapOf(type), source, tag, false);
            return new Request(runtime.requests.adopt(receive), errors);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    private Prequest prepare(
            @Nullable SendMode mode, @Nullable Object buf, long count, Datatype type, int rank, int tag)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            PointToPoint messages = live().messages;
            TypeMap map = Datatype.mapOf(type);
            if (mode == null) {
                messages.checkReceive(buf, count, map, rank, tag);
            } else {
                messages.checkSend(buf, count, map, rank, tag);
            }
            return new Prequest(messages, buf, count, map, rank, tag, mode, errors);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Waits until every rank has called; on an intercommunicator, every rank of the other group. */
    public void barrier() throws MPIException {
        move(BLOCKING, BARRIER, null, 0, null, null, 0, null, 0);
    }

    /** Starts {@link #barrier()}. */
    public Request iBarrier() throws MPIException {
        return move(STARTED, BARRIER, null, 0, null, null, 0, null, 0);
    }

    /**
     * Copies the root's elements to every rank. In every rooted call on an intercommunicator, the root passes {@code
     * MPI.ROOT}, the rest of its group {@code MPI.PROC_NULL}, and the other group the root's rank.
     */
    public void bcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        move(BLOCKING, BCAST, null, 0, null, buf, count, type, root);
    }

    /** Like {@link #bcast(Object, int, Datatype, int)}, for any count. */
    public void bcast(@Nullable Object buf, long count, Datatype type, int root) throws MPIException {
        move(BLOCKING, BCAST, null, 0, null, buf, count, type, root);
    }

    /** Starts {@link #bcast(Object, int, Datatype, int)}. */
    public Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return move(STARTED, BCAST, null, 0, null, buf, count, type, root);
    }

    /** Starts {@link #bcast(Object, int, Datatype, int)}, on any kind of buffer. */
    public Request iBcast(@Nullable Object buf, long count, Datatype type, int root) throws MPIException {
        return move(STARTED, BCAST, null, 0, null, buf, count, type, root);
    }

    /**
     * Collects a block from each rank at the root, in rank order. The receive arguments matter only there, and the
     * count is that of one block.
     */
    public void gather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        move(BLOCKING, GATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Like {@link #gather(Object, int, Datatype, Object, int, Datatype, int)}, for any count. */
    public void gather(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        move(BLOCKING, GATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Starts {@link #gather(Object, int, Datatype, Object, int, Datatype, int)}. */
    public Request iGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return move(STARTED, GATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Starts {@link #gather(Object, int, Datatype, Object, int, Datatype, int)}, on any kind of buffer. */
    public Request iGather(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return move(STARTED, GATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /**
     * Gathers in place. The root passes the whole buffer with its own block in position, and the others their block.
     */
    public void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        move(BLOCKING, GATHER, IN_PLACE, count, type, buf, count, type, root);
    }

    /** Like {@link #gather(Object, int, Datatype, int)}, for any count. */
    public void gather(@Nullable Object buf, long count, Datatype type, int root) throws MPIException {
        move(BLOCKING, GATHER, IN_PLACE, count, type, buf, count, type, root);
    }

    /** Starts {@link #gather(Object, int, Datatype, int)}. */
    public Request iGather(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return move(STARTED, GATHER, IN_PLACE, count, type, buf, count, type, root);
    }

    /** Starts {@link #gather(Object, int, Datatype, int)}, on any kind of buffer. */
    public Request iGather(@Nullable Object buf, long count, Datatype type, int root) throws MPIException {
        return move(STARTED, GATHER, IN_PLACE, count, type, buf, count, type, root);
    }

    /** Gathers blocks of any counts. Each goes to its displacement, which counts extents of the receive type. */
    public void gatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        moveListed(BLOCKING, GATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /** Like {@link #gatherv(Object, int, Datatype, Object, int[], int[], Datatype, int)}, for any count. */
    public void gatherv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        moveListed(BLOCKING, GATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /**
     * Like {@link #gatherv(Object, long, Datatype, Object, int[], int[], Datatype, int)}, for any counts and
     * displacements. The root is boxed so that a call with {@code null} for both arrays is not ambiguous.
     */
    public void gatherv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long[] recvcount,
            long[] displs,
            Datatype recvtype,
            Integer root)
            throws MPIException {
        moveListed(BLOCKING, GATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, rootOf(root));
    }

    /** Starts {@link #gatherv(Object, int, Datatype, Object, int[], int[], Datatype, int)}. */
    public Request iGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        return moveListed(STARTED, GATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /** Starts {@link #gatherv(Object, int, Datatype, Object, int[], int[], Datatype, int)}, on any kind of buffer. */
    public Request iGatherv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        return moveListed(STARTED, GATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /**
     * Like {@link #iGatherv(Object, long, Datatype, Object, int[], int[], Datatype, int)}, for any counts and
     * displacements. The root is boxed so that a call with {@code null} for both arrays is not ambiguous.
     */
    public Request iGatherv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long[] recvcount,
            long[] displs,
            Datatype recvtype,
            Integer root)
            throws MPIException {
        return moveListed(
                STARTED, GATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, rootOf(root));
    }

    /** The root's side of a gather in place of blocks of any counts. Its own block is in position. */
    public void gatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        moveListed(BLOCKING, GATHERV, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /** Like {@link #gatherv(Object, int[], int[], Datatype, int)}, for any counts and displacements. */
    public void gatherv(@Nullable Object recvbuf, long[] recvcount, long[] displs, Datatype recvtype, int root)
            throws MPIException {
        moveListed(BLOCKING, GATHERV, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /** Starts {@link #gatherv(Object, int[], int[], Datatype, int)}. */
    public Request iGatherv(@Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        return moveListed(STARTED, GATHERV, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /** Starts {@link #gatherv(Object, int[], int[], Datatype, int)}, on any kind of buffer. */
    public Request iGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        return moveListed(STARTED, GATHERV, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /** Like {@link #iGatherv(Object, int[], int[], Datatype, int)}, for any counts and displacements. */
    public Request iGatherv(@Nullable Object recvbuf, long[] recvcount, long[] displs, Datatype recvtype, int root)
            throws MPIException {
        return moveListed(STARTED, GATHERV, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /** The side of a gather of blocks of any counts that is not the root's. */
    public void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        moveListed(BLOCKING, GATHERV, sendbuf, sendcount, sendtype, null, null, null, sendtype, root);
    }

    /** Like {@link #gatherv(Object, int, Datatype, int)}, for any count. */
    public void gatherv(@Nullable Object sendbuf, long sendcount, Datatype sendtype, int root) throws MPIException {
        moveListed(BLOCKING, GATHERV, sendbuf, sendcount, sendtype, null, null, null, sendtype, root);
    }

    /** Starts {@link #gatherv(Object, int, Datatype, int)}. */
    public Request iGatherv(@Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        return moveListed(STARTED, GATHERV, sendbuf, sendcount, sendtype, null, null, null, sendtype, root);
    }

    /** Starts {@link #gatherv(Object, int, Datatype, int)}, on any kind of buffer. */
    public Request iGatherv(@Nullable Object sendbuf, long sendcount, Datatype sendtype, int root) throws MPIException {
        return moveListed(STARTED, GATHERV, sendbuf, sendcount, sendtype, null, null, null, sendtype, root);
    }

    /**
     * Gives each rank one of the root's blocks, in rank order. The send arguments matter only at the root, and the
     * count is that of one block.
     */
    public void scatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        move(BLOCKING, SCATTER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Like {@link #scatter(Object, int, Datatype, Object, int, Datatype, int)}, for any count. */
    public void scatter(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        move(BLOCKING, SCATTER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Starts {@link #scatter(Object, int, Datatype, Object, int, Datatype, int)}. */
    public Request iScatter(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return move(STARTED, SCATTER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Starts {@link #scatter(Object, int, Datatype, Object, int, Datatype, int)}, on any kind of buffer. */
    public Request iScatter(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return move(STARTED, SCATTER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /**
     * Scatters in place. The root passes the whole buffer, where its own block stays, and the others room for theirs.
     */
    public void scatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        move(BLOCKING, SCATTER, buf, count, type, IN_PLACE, count, type, root);
    }

    /** Like {@link #scatter(Object, int, Datatype, int)}, for any count. */
    public void scatter(@Nullable Object buf, long count, Datatype type, int root) throws MPIException {
        move(BLOCKING, SCATTER, buf, count, type, IN_PLACE, count, type, root);
    }

    /** Starts {@link #scatter(Object, int, Datatype, int)}. */
    public Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return move(STARTED, SCATTER, buf, count, type, IN_PLACE, count, type, root);
    }

    /** Starts {@link #scatter(Object, int, Datatype, int)}, on any kind of buffer. */
    public Request iScatter(@Nullable Object buf, long count, Datatype type, int root) throws MPIException {
        return move(STARTED, SCATTER, buf, count, type, IN_PLACE, count, type, root);
    }

    /** Scatters blocks of any counts. Each comes from its displacement, which counts extents of the send type. */
    public void scatterv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        moveListed(BLOCKING, SCATTERV, recvbuf, recvcount, recvtype, sendbuf, sendcount, displs, sendtype, root);
    }

    /** Like {@link #scatterv(Object, int[], int[], Datatype, Object, int, Datatype, int)}, for any count. */
    public void scatterv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        moveListed(BLOCKING, SCATTERV, recvbuf, recvcount, recvtype, sendbuf, sendcount, displs, sendtype, root);
    }

    /**
     * Like {@link #scatterv(Object, int[], int[], Datatype, Object, long, Datatype, int)}, for any counts and
     * displacements. The root is boxed so that a call with {@code null} for both arrays is not ambiguous.
     */
    public void scatterv(
            @Nullable Object sendbuf,
            long[] sendcount,
            long[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            Integer root)
            throws MPIException {
        moveListed(
                BLOCKING, SCATTERV, recvbuf, recvcount, recvtype, sendbuf, sendcount, displs, sendtype, rootOf(root));
    }

    /** Starts {@link #scatterv(Object, int[], int[], Datatype, Object, int, Datatype, int)}. */
    public Request iScatterv(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return moveListed(STARTED, SCATTERV, recvbuf, recvcount, recvtype, sendbuf, sendcount, displs, sendtype, root);
    }

    /**
     * Starts {@link #scatterv(Object, int[], int[], Datatype, Object, int, Datatype, int)}, on any kind of buffer.
     */
    public Request iScatterv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return moveListed(STARTED, SCATTERV, recvbuf, recvcount, recvtype, sendbuf, sendcount, displs, sendtype, root);
    }

    /**
     * Like {@link #iScatterv(Object, int[], int[], Datatype, Object, long, Datatype, int)}, for any counts and
     * displacements. The root is boxed so that a call with {@code null} for both arrays is not ambiguous.
     */
    public Request iScatterv(
            @Nullable Object sendbuf,
            long[] sendcount,
            long[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            Integer root)
            throws MPIException {
        return moveListed(
                STARTED, SCATTERV, recvbuf, recvcount, recvtype, sendbuf, sendcount, displs, sendtype, rootOf(root));
    }

    /** The root's side of a scatter in place of blocks of any counts. Its own block stays where it is. */
    public void scatterv(@Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        moveListed(BLOCKING, SCATTERV, IN_PLACE, 0, sendtype, sendbuf, sendcount, displs, sendtype, root);
    }

    /** Like {@link #scatterv(Object, int[], int[], Datatype, int)}, for any counts and displacements. */
    public void scatterv(@Nullable Object sendbuf, long[] sendcount, long[] displs, Datatype sendtype, int root)
            throws MPIException {
        moveListed(BLOCKING, SCATTERV, IN_PLACE, 0, sendtype, sendbuf, sendcount, displs, sendtype, root);
    }

    /** Starts {@link #scatterv(Object, int[], int[], Datatype, int)}. */
    public Request iScatterv(@Nullable Buffer sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        return moveListed(STARTED, SCATTERV, IN_PLACE, 0, sendtype, sendbuf, sendcount, displs, sendtype, root);
    }

    /** Starts {@link #scatterv(Object, int[], int[], Datatype, int)}, on any kind of buffer. */
    public Request iScatterv(@Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        return moveListed(STARTED, SCATTERV, IN_PLACE, 0, sendtype, sendbuf, sendcount, displs, sendtype, root);
    }

    /** Like {@link #iScatterv(Object, int[], int[], Datatype, int)}, for any counts and displacements. */
    public Request iScatterv(@Nullable Object sendbuf, long[] sendcount, long[] displs, Datatype sendtype, int root)
            throws MPIException {
        return moveListed(STARTED, SCATTERV, IN_PLACE, 0, sendtype, sendbuf, sendcount, displs, sendtype, root);
    }

    /** The side of a scatter of blocks of any counts that is not the root's. */
    public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        moveListed(BLOCKING, SCATTERV, recvbuf, recvcount, recvtype, null, null, null, recvtype, root);
    }

    /** Like {@link #scatterv(Object, int, Datatype, int)}, for any count. */
    public void scatterv(@Nullable Object recvbuf, long recvcount, Datatype recvtype, int root) throws MPIException {
        moveListed(BLOCKING, SCATTERV, recvbuf, recvcount, recvtype, null, null, null, recvtype, root);
    }

    /** Starts {@link #scatterv(Object, int, Datatype, int)}. */
    public Request iScatterv(@Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        return moveListed(STARTED, SCATTERV, recvbuf, recvcount, recvtype, null, null, null, recvtype, root);
    }

    /** Starts {@link #scatterv(Object, int, Datatype, int)}, on any kind of buffer. */
    public Request iScatterv(@Nullable Object recvbuf, long recvcount, Datatype recvtype, int root)
            throws MPIException {
        return moveListed(STARTED, SCATTERV, recvbuf, recvcount, recvtype, null, null, null, recvtype, root);
    }

    /** Collects a block from each rank on every rank, in rank order. The receive count is that of one block. */
    public void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        move(BLOCKING, ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Like {@link #allGather(Object, int, Datatype, Object, int, Datatype)}, for any count. */
    public void allGather(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype)
            throws MPIException {
        move(BLOCKING, ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Starts {@link #allGather(Object, int, Datatype, Object, int, Datatype)}. */
    public Request iAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return move(STARTED, ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Starts {@link #allGather(Object, int, Datatype, Object, int, Datatype)}, on any kind of buffer. */
    public Request iAllGather(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype)
            throws MPIException {
        return move(STARTED, ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Gathers everywhere in place: each rank's own block is in position. */
    public void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        move(BLOCKING, ALLGATHER, IN_PLACE, count, type, buf, count, type, 0);
    }

    /** Like {@link #allGather(Object, int, Datatype)}, for any count. */
    public void allGather(@Nullable Object buf, long count, Datatype type) throws MPIException {
        move(BLOCKING, ALLGATHER, IN_PLACE, count, type, buf, count, type, 0);
    }

    /** Starts {@link #allGather(Object, int, Datatype)}. */
    public Request iAllGather(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return move(STARTED, ALLGATHER, IN_PLACE, count, type, buf, count, type, 0);
    }

    /** Starts {@link #allGather(Object, int, Datatype)}, on any kind of buffer. */
    public Request iAllGather(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return move(STARTED, ALLGATHER, IN_PLACE, count, type, buf, count, type, 0);
    }

    /** Gathers blocks of any counts everywhere. Displacements count extents of the receive type. */
    public void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        moveListed(BLOCKING, ALLGATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /** Like {@link #allGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}, for any count. */
    public void allGatherv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        moveListed(BLOCKING, ALLGATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /**
     * Like {@link #allGatherv(Object, long, Datatype, Object, int[], int[], Datatype)}, for any counts and
     * displacements.
     */
    public void allGatherv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long[] recvcount,
            long[] displs,
            Datatype recvtype)
            throws MPIException {
        moveListed(BLOCKING, ALLGATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /** Starts {@link #allGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}. */
    public Request iAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        return moveListed(STARTED, ALLGATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /** Starts {@link #allGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}, on any kind of buffer. */
    public Request iAllGatherv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        return moveListed(STARTED, ALLGATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /**
     * Like {@link #iAllGatherv(Object, long, Datatype, Object, int[], int[], Datatype)}, for any counts and
     * displacements.
     */
    public Request iAllGatherv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long[] recvcount,
            long[] displs,
            Datatype recvtype)
            throws MPIException {
        return moveListed(STARTED, ALLGATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /** Gathers blocks of any counts everywhere, in place: each rank's own block is in position. */
    public void allGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        moveListed(BLOCKING, ALLGATHERV, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /** Like {@link #allGatherv(Object, int[], int[], Datatype)}, for any counts and displacements. */
    public void allGatherv(@Nullable Object recvbuf, long[] recvcount, long[] displs, Datatype recvtype)
            throws MPIException {
        moveListed(BLOCKING, ALLGATHERV, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /** Starts {@link #allGatherv(Object, int[], int[], Datatype)}. */
    public Request iAllGatherv(@Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        return moveListed(STARTED, ALLGATHERV, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /** Starts {@link #allGatherv(Object, int[], int[], Datatype)}, on any kind of buffer. */
    public Request iAllGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        return moveListed(STARTED, ALLGATHERV, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /** Like {@link #iAllGatherv(Object, int[], int[], Datatype)}, for any counts and displacements. */
    public Request iAllGatherv(@Nullable Object recvbuf, long[] recvcount, long[] displs, Datatype recvtype)
            throws MPIException {
        return moveListed(STARTED, ALLGATHERV, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /** Sends block j of rank i to block i of rank j. The counts are those of one block. */
    public void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        move(BLOCKING, ALLTOALL, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Like {@link #allToAll(Object, int, Datatype, Object, int, Datatype)}, for any count. */
    public void allToAll(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype)
            throws MPIException {
        move(BLOCKING, ALLTOALL, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Starts {@link #allToAll(Object, int, Datatype, Object, int, Datatype)}. */
    public Request iAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return move(STARTED, ALLTOALL, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Starts {@link #allToAll(Object, int, Datatype, Object, int, Datatype)}, on any kind of buffer. */
    public Request iAllToAll(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype)
            throws MPIException {
        return move(STARTED, ALLTOALL, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Exchanges blocks in place: each is replaced by the one from the rank that it went to. */
    public void allToAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        move(BLOCKING, ALLTOALL, buf, count, type, buf, count, type, 0);
    }

    /** Like {@link #allToAll(Object, int, Datatype)}, for any count. */
    public void allToAll(@Nullable Object buf, long count, Datatype type) throws MPIException {
        move(BLOCKING, ALLTOALL, buf, count, type, buf, count, type, 0);
    }

    /** Starts {@link #allToAll(Object, int, Datatype)}. */
    public Request iAllToAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return move(STARTED, ALLTOALL, buf, count, type, buf, count, type, 0);
    }

    /** Starts {@link #allToAll(Object, int, Datatype)}, on any kind of buffer. */
    public Request iAllToAll(@Nullable Object buf, long count, Datatype type) throws MPIException {
        return move(STARTED, ALLTOALL, buf, count, type, buf, count, type, 0);
    }

    /**
     * Exchanges blocks of any counts. Displacements count extents of the type. For an exchange in place, pass the same
     * arguments on both sides.
     */
    public void allToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        exchangeListed(
                BLOCKING, ALLTOALLV, sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype);
    }

    /**
     * Like {@link #allToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}, for any counts and
     * displacements.
     */
    public void allToAllv(
            @Nullable Object sendbuf,
            long[] sendcount,
            long[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long[] recvcount,
            long[] rdispls,
            Datatype recvtype)
            throws MPIException {
        exchangeListed(
                BLOCKING, ALLTOALLV, sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype);
    }

    /** Starts {@link #allToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}. */
    public Request iAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return exchangeListed(
                STARTED, ALLTOALLV, sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype);
    }

    /**
     * Starts {@link #allToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}, on any kind of
     * buffer.
     */
    public Request iAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return exchangeListed(
                STARTED, ALLTOALLV, sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype);
    }

    /**
     * Like {@link #iAllToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}, for any counts and
     * displacements.
     */
    public Request iAllToAllv(
            @Nullable Object sendbuf,
            long[] sendcount,
            long[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long[] recvcount,
            long[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return exchangeListed(
                STARTED, ALLTOALLV, sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype);
    }

    /**
     * Exchanges blocks that each have a count, a type and a displacement in bytes. For an exchange in place, pass the
     * same arguments on both sides.
     */
    public void allToAllw(
            @Nullable Object sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes)
            throws MPIException {
        exchangeTyped(
                BLOCKING, ALLTOALLW, sendBuf, sendCount, sDispls, sendTypes, recvBuf, recvCount, rDispls, recvTypes);
    }

    /**
     * Like {@link #allToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}, for any counts and
     * displacements.
     */
    public void allToAllw(
            @Nullable Object sendBuf,
            long[] sendCount,
            long[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            long[] recvCount,
            long[] rDispls,
            Datatype[] recvTypes)
            throws MPIException {
        exchangeTyped(
                BLOCKING, ALLTOALLW, sendBuf, sendCount, sDispls, sendTypes, recvBuf, recvCount, rDispls, recvTypes);
    }

    /**
     * Like {@link #allToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}, for NIO buffers.
     */
    public void allToAllw(
            @Nullable Buffer sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Buffer recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes)
            throws MPIException {
        exchangeTyped(
                BLOCKING, ALLTOALLW, sendBuf, sendCount, sDispls, sendTypes, recvBuf, recvCount, rDispls, recvTypes);
    }

    /** Starts {@link #allToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}. */
    public Request iAllToAllw(
            @Nullable Buffer sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Buffer recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes)
            throws MPIException {
        return exchangeTyped(
                STARTED, ALLTOALLW, sendBuf, sendCount, sDispls, sendTypes, recvBuf, recvCount, rDispls, recvTypes);
    }

    /**
     * Starts {@link #allToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}, on any kind of
     * buffer.
     */
    public Request iAllToAllw(
            @Nullable Object sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes)
            throws MPIException {
        return exchangeTyped(
                STARTED, ALLTOALLW, sendBuf, sendCount, sDispls, sendTypes, recvBuf, recvCount, rDispls, recvTypes);
    }

    /**
     * Like {@link #iAllToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}, for any counts and
     * displacements.
     */
    public Request iAllToAllw(
            @Nullable Object sendBuf,
            long[] sendCount,
            long[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            long[] recvCount,
            long[] rDispls,
            Datatype[] recvTypes)
            throws MPIException {
        return exchangeTyped(
                STARTED, ALLTOALLW, sendBuf, sendCount, sDispls, sendTypes, recvBuf, recvCount, rDispls, recvTypes);
    }

    /**
     * Sends one block to every neighbour, and receives a block from each. A grid's neighbours are the lower and then
     * the upper one of each dimension; the block of one that is missing is left alone.
     */
    public void neighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        move(BLOCKING, NEIGHBOR_ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Like {@link #neighborAllGather(Object, int, Datatype, Object, int, Datatype)}, for any count. */
    public void neighborAllGather(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype)
            throws MPIException {
        move(BLOCKING, NEIGHBOR_ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Starts {@link #neighborAllGather(Object, int, Datatype, Object, int, Datatype)}. */
    public Request iNeighborAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return move(STARTED, NEIGHBOR_ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Starts {@link #neighborAllGather(Object, int, Datatype, Object, int, Datatype)}, on any kind of buffer. */
    public Request iNeighborAllGather(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype)
            throws MPIException {
        return move(STARTED, NEIGHBOR_ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Gathers blocks of any counts from the neighbours. Displacements count extents of the receive type. */
    public void neighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        moveListed(BLOCKING, NEIGHBOR_ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /** Like {@link #neighborAllGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}, for any count. */
    public void neighborAllGatherv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        moveListed(BLOCKING, NEIGHBOR_ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /**
     * Like {@link #neighborAllGatherv(Object, long, Datatype, Object, int[], int[], Datatype)}, for any counts and
     * displacements.
     */
    public void neighborAllGatherv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long[] recvcount,
            long[] displs,
            Datatype recvtype)
            throws MPIException {
        moveListed(BLOCKING, NEIGHBOR_ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /** Starts {@link #neighborAllGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}. */
    public Request iNeighborAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        return moveListed(
                STARTED, NEIGHBOR_ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /**
     * Starts {@link #neighborAllGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}, on any kind of
     * buffer.
     */
    public Request iNeighborAllGatherv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        return moveListed(
                STARTED, NEIGHBOR_ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /**
     * Like {@link #iNeighborAllGatherv(Object, long, Datatype, Object, int[], int[], Datatype)}, for any counts and
     * displacements.
     */
    public Request iNeighborAllGatherv(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long[] recvcount,
            long[] displs,
            Datatype recvtype)
            throws MPIException {
        return moveListed(
                STARTED, NEIGHBOR_ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /** Sends each neighbour a block of its own, and receives one from each. */
    public void neighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        move(BLOCKING, NEIGHBOR_ALLTOALL, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Like {@link #neighborAllToAll(Object, int, Datatype, Object, int, Datatype)}, for any count. */
    public void neighborAllToAll(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype)
            throws MPIException {
        move(BLOCKING, NEIGHBOR_ALLTOALL, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Starts {@link #neighborAllToAll(Object, int, Datatype, Object, int, Datatype)}. */
    public Request iNeighborAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return move(STARTED, NEIGHBOR_ALLTOALL, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Starts {@link #neighborAllToAll(Object, int, Datatype, Object, int, Datatype)}, on any kind of buffer. */
    public Request iNeighborAllToAll(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype)
            throws MPIException {
        return move(STARTED, NEIGHBOR_ALLTOALL, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Exchanges blocks of any counts with the neighbours. Displacements count extents of the type. */
    public void neighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        exchangeListed(
                BLOCKING,
                NEIGHBOR_ALLTOALL,
                sendbuf,
                sendcount,
                sdispls,
                sendtype,
                recvbuf,
                recvcount,
                rdispls,
                recvtype);
    }

    /**
     * Like {@link #neighborAllToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}, for any counts
     * and displacements.
     */
    public void neighborAllToAllv(
            @Nullable Object sendbuf,
            long[] sendcount,
            long[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long[] recvcount,
            long[] rdispls,
            Datatype recvtype)
            throws MPIException {
        exchangeListed(
                BLOCKING,
                NEIGHBOR_ALLTOALL,
                sendbuf,
                sendcount,
                sdispls,
                sendtype,
                recvbuf,
                recvcount,
                rdispls,
                recvtype);
    }

    /** Starts {@link #neighborAllToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}. */
    public Request iNeighborAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return exchangeListed(
                STARTED,
                NEIGHBOR_ALLTOALL,
                sendbuf,
                sendcount,
                sdispls,
                sendtype,
                recvbuf,
                recvcount,
                rdispls,
                recvtype);
    }

    /**
     * Starts {@link #neighborAllToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}, on any kind
     * of buffer.
     */
    public Request iNeighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return exchangeListed(
                STARTED,
                NEIGHBOR_ALLTOALL,
                sendbuf,
                sendcount,
                sdispls,
                sendtype,
                recvbuf,
                recvcount,
                rdispls,
                recvtype);
    }

    /**
     * Like {@link #iNeighborAllToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}, for any counts
     * and displacements.
     */
    public Request iNeighborAllToAllv(
            @Nullable Object sendbuf,
            long[] sendcount,
            long[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long[] recvcount,
            long[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return exchangeListed(
                STARTED,
                NEIGHBOR_ALLTOALL,
                sendbuf,
                sendcount,
                sdispls,
                sendtype,
                recvbuf,
                recvcount,
                rdispls,
                recvtype);
    }

    /** Exchanges blocks with the neighbours that each have a count, a type and a displacement in bytes. */
    public void neighborAllToAllw(
            @Nullable Object sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes)
            throws MPIException {
        exchangeTyped(
                BLOCKING,
                NEIGHBOR_ALLTOALL,
                sendBuf,
                sendCount,
                sDispls,
                sendTypes,
                recvBuf,
                recvCount,
                rDispls,
                recvTypes);
    }

    /**
     * Like {@link #neighborAllToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}, for any
     * counts and displacements.
     */
    public void neighborAllToAllw(
            @Nullable Object sendBuf,
            long[] sendCount,
            long[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            long[] recvCount,
            long[] rDispls,
            Datatype[] recvTypes)
            throws MPIException {
        exchangeTyped(
                BLOCKING,
                NEIGHBOR_ALLTOALL,
                sendBuf,
                sendCount,
                sDispls,
                sendTypes,
                recvBuf,
                recvCount,
                rDispls,
                recvTypes);
    }

    /** Starts {@link #neighborAllToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}. */
    public Request iNeighborAllToAllw(
            @Nullable Buffer sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Buffer recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes)
            throws MPIException {
        return exchangeTyped(
                STARTED,
                NEIGHBOR_ALLTOALL,
                sendBuf,
                sendCount,
                sDispls,
                sendTypes,
                recvBuf,
                recvCount,
                rDispls,
                recvTypes);
    }

    /**
     * Starts {@link #neighborAllToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}, on any
     * kind of buffer.
     */
    public Request iNeighborAllToAllw(
            @Nullable Object sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes)
            throws MPIException {
        return exchangeTyped(
                STARTED,
                NEIGHBOR_ALLTOALL,
                sendBuf,
                sendCount,
                sDispls,
                sendTypes,
                recvBuf,
                recvCount,
                rDispls,
                recvTypes);
    }

    /**
     * Like {@link #iNeighborAllToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}, for any
     * counts and displacements.
     */
    public Request iNeighborAllToAllw(
            @Nullable Object sendBuf,
            long[] sendCount,
            long[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            long[] recvCount,
            long[] rDispls,
            Datatype[] recvTypes)
            throws MPIException {
        return exchangeTyped(
                STARTED,
                NEIGHBOR_ALLTOALL,
                sendBuf,
                sendCount,
                sDispls,
                sendTypes,
                recvBuf,
                recvCount,
                rDispls,
                recvTypes);
    }

    /**
     * Combines the ranks' buffers element by element. The result goes to the root, and the receive buffer matters only
     * there.
     */
    public void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        combine(BLOCKING, REDUCE, sendbuf, recvbuf, count, null, type, op, root);
    }

    /** Like {@link #reduce(Object, Object, int, Datatype, Op, int)}, for any count. */
    public void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op, int root)
            throws MPIException {
        combine(BLOCKING, REDUCE, sendbuf, recvbuf, count, null, type, op, root);
    }

    /** Starts {@link #reduce(Object, Object, int, Datatype, Op, int)}. */
    public Request iReduce(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return combine(STARTED, REDUCE, sendbuf, recvbuf, count, null, type, op, root);
    }

    /** Starts {@link #reduce(Object, Object, int, Datatype, Op, int)}, on any kind of buffer. */
    public Request iReduce(
            @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op, int root)
            throws MPIException {
        return combine(STARTED, REDUCE, sendbuf, recvbuf, count, null, type, op, root);
    }

    /** Reduces in place: the result replaces the root's contribution. */
    public void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        combine(BLOCKING, REDUCE, IN_PLACE, buf, count, null, type, op, root);
    }

    /** Like {@link #reduce(Object, int, Datatype, Op, int)}, for any count. */
    public void reduce(@Nullable Object buf, long count, Datatype type, Op op, int root) throws MPIException {
        combine(BLOCKING, REDUCE, IN_PLACE, buf, count, null, type, op, root);
    }

    /** Starts {@link #reduce(Object, int, Datatype, Op, int)}. */
    public Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        return combine(STARTED, REDUCE, IN_PLACE, buf, count, null, type, op, root);
    }

    /** Starts {@link #reduce(Object, int, Datatype, Op, int)}, on any kind of buffer. */
    public Request iReduce(@Nullable Object buf, long count, Datatype type, Op op, int root) throws MPIException {
        return combine(STARTED, REDUCE, IN_PLACE, buf, count, null, type, op, root);
    }

    /**
     * Combines the ranks' buffers element by element. Every rank gets the same bits; on an intercommunicator, the
     * other group's result.
     */
    public void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        combine(BLOCKING, ALLREDUCE, sendbuf, recvbuf, count, null, type, op, 0);
    }

    /** Like {@link #allReduce(Object, Object, int, Datatype, Op)}, for any count. */
    public void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
            throws MPIException {
        combine(BLOCKING, ALLREDUCE, sendbuf, recvbuf, count, null, type, op, 0);
    }

    /** Starts {@link #allReduce(Object, Object, int, Datatype, Op)}. */
    public Request iAllReduce(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return combine(STARTED, ALLREDUCE, sendbuf, recvbuf, count, null, type, op, 0);
    }

    /** Starts {@link #allReduce(Object, Object, int, Datatype, Op)}, on any kind of buffer. */
    public Request iAllReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
            throws MPIException {
        return combine(STARTED, ALLREDUCE, sendbuf, recvbuf, count, null, type, op, 0);
    }

    /** Reduces everywhere in place: the result replaces each rank's contribution. */
    public void allReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        combine(BLOCKING, ALLREDUCE, IN_PLACE, buf, count, null, type, op, 0);
    }

    /** Like {@link #allReduce(Object, int, Datatype, Op)}, for any count. */
    public void allReduce(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
        combine(BLOCKING, ALLREDUCE, IN_PLACE, buf, count, null, type, op, 0);
    }

    /** Starts {@link #allReduce(Object, int, Datatype, Op)}. */
    public Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return combine(STARTED, ALLREDUCE, IN_PLACE, buf, count, null, type, op, 0);
    }

    /** Starts {@link #allReduce(Object, int, Datatype, Op)}, on any kind of buffer. */
    public Request iAllReduce(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
        return combine(STARTED, ALLREDUCE, IN_PLACE, buf, count, null, type, op, 0);
    }

    /**
     * Reduces as many elements as the counts add up to, and gives each rank its count of the result, in rank order.
     */
    public void reduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        combine(BLOCKING, REDUCE_SCATTER, sendbuf, recvbuf, 0, recvcounts, type, op, 0);
    }

    /** Like {@link #reduceScatter(Object, Object, int[], Datatype, Op)}, for any counts. */
    public void reduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, long[] recvcounts, Datatype type, Op op)
            throws MPIException {
        combine(BLOCKING, REDUCE_SCATTER, sendbuf, recvbuf, 0, recvcounts, type, op, 0);
    }

    /** Starts {@link #reduceScatter(Object, Object, int[], Datatype, Op)}. */
    public Request iReduceScatter(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return combine(STARTED, REDUCE_SCATTER, sendbuf, recvbuf, 0, recvcounts, type, op, 0);
    }

    /** Starts {@link #reduceScatter(Object, Object, int[], Datatype, Op)}, on any kind of buffer. */
    public Request iReduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return combine(STARTED, REDUCE_SCATTER, sendbuf, recvbuf, 0, recvcounts, type, op, 0);
    }

    /** Like {@link #iReduceScatter(Object, Object, int[], Datatype, Op)}, for any counts. */
    public Request iReduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, long[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return combine(STARTED, REDUCE_SCATTER, sendbuf, recvbuf, 0, recvcounts, type, op, 0);
    }

    /**
     * Reduces and scatters in place: the buffer holds the whole contribution, and gets this rank's share at its start.
     */
    public void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        combine(BLOCKING, REDUCE_SCATTER, IN_PLACE, buf, 0, counts, type, op, 0);
    }

    /** Like {@link #reduceScatter(Object, int[], Datatype, Op)}, for any counts. */
    public void reduceScatter(@Nullable Object buf, long[] counts, Datatype type, Op op) throws MPIException {
        combine(BLOCKING, REDUCE_SCATTER, IN_PLACE, buf, 0, counts, type, op, 0);
    }

    /** Starts {@link #reduceScatter(Object, int[], Datatype, Op)}. */
    public Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op) throws MPIException {
        return combine(STARTED, REDUCE_SCATTER, IN_PLACE, buf, 0, counts, type, op, 0);
    }

    /** Starts {@link #reduceScatter(Object, int[], Datatype, Op)}, on any kind of buffer. */
    public Request iReduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        return combine(STARTED, REDUCE_SCATTER, IN_PLACE, buf, 0, counts, type, op, 0);
    }

    /** Like {@link #iReduceScatter(Object, int[], Datatype, Op)}, for any counts. */
    public Request iReduceScatter(@Nullable Object buf, long[] counts, Datatype type, Op op) throws MPIException {
        return combine(STARTED, REDUCE_SCATTER, IN_PLACE, buf, 0, counts, type, op, 0);
    }

    /** Reduces a block of one count for each rank, and gives each rank its block of the result. */
    public void reduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        combine(BLOCKING, REDUCE_SCATTER_BLOCK, sendbuf, recvbuf, recvcount, null, type, op, 0);
    }

    /** Like {@link #reduceScatterBlock(Object, Object, int, Datatype, Op)}, for any count. */
    public void reduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, long recvcount, Datatype type, Op op)
            throws MPIException {
        combine(BLOCKING, REDUCE_SCATTER_BLOCK, sendbuf, recvbuf, recvcount, null, type, op, 0);
    }

    /** Starts {@link #reduceScatterBlock(Object, Object, int, Datatype, Op)}. */
    public Request iReduceScatterBlock(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        return combine(STARTED, REDUCE_SCATTER_BLOCK, sendbuf, recvbuf, recvcount, null, type, op, 0);
    }

    /** Starts {@link #reduceScatterBlock(Object, Object, int, Datatype, Op)}, on any kind of buffer. */
    public Request iReduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, long recvcount, Datatype type, Op op)
            throws MPIException {
        return combine(STARTED, REDUCE_SCATTER_BLOCK, sendbuf, recvbuf, recvcount, null, type, op, 0);
    }

    /** Reduces and scatters equal blocks in place: the buffer holds them all, and gets this rank's at its start. */
    public void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        combine(BLOCKING, REDUCE_SCATTER_BLOCK, IN_PLACE, buf, count, null, type, op, 0);
    }

    /** Like {@link #reduceScatterBlock(Object, int, Datatype, Op)}, for any count. */
    public void reduceScatterBlock(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
        combine(BLOCKING, REDUCE_SCATTER_BLOCK, IN_PLACE, buf, count, null, type, op, 0);
    }

    /** Starts {@link #reduceScatterBlock(Object, int, Datatype, Op)}. */
    public Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return combine(STARTED, REDUCE_SCATTER_BLOCK, IN_PLACE, buf, count, null, type, op, 0);
    }

    /** Starts {@link #reduceScatterBlock(Object, int, Datatype, Op)}, on any kind of buffer. */
    public Request iReduceScatterBlock(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
        return combine(STARTED, REDUCE_SCATTER_BLOCK, IN_PLACE, buf, count, null, type, op, 0);
    }

    /** Makes a persistent {@link #barrier()}. See {@link Prequest}. */
    public Prequest barrierInit(Info info) throws MPIException {
        return init(info).move(BARRIER, null, 0, null, null, 0, null, 0);
    }

    /** Makes a persistent {@link #bcast(Object, long, Datatype, int)}. See {@link Prequest}. */
    public Prequest bcastInit(@Nullable Object buf, long count, Datatype type, int root, Info info)
            throws MPIException {
        return init(info).move(BCAST, null, 0, null, buf, count, type, root);
    }

    /** Makes a persistent {@link #gather(Object, long, Datatype, Object, long, Datatype, int)}. */
    public Prequest gatherInit(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int root,
            Info info)
            throws MPIException {
        return init(info).move(GATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Makes a persistent {@link #gather(Object, long, Datatype, int)}. See {@link Prequest}. */
    public Prequest gatherInit(@Nullable Object buf, long count, Datatype type, int root, Info info)
            throws MPIException {
        return init(info).move(GATHER, IN_PLACE, count, type, buf, count, type, root);
    }

    /** Makes a persistent {@link #gatherv(Object, long, Datatype, Object, int[], int[], Datatype, int)}. */
    public Prequest gathervInit(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root,
            Info info)
            throws MPIException {
        return init(info).moveListed(GATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /** Makes a persistent {@link #gatherv(Object, long, Datatype, Object, long[], long[], Datatype, Integer)}. */
    public Prequest gathervInit(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long[] recvcount,
            long[] displs,
            Datatype recvtype,
            Integer root,
            Info info)
            throws MPIException {
        return init(info)
                .moveListed(GATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, rootOf(root));
    }

    /** Makes a persistent {@link #gatherv(Object, int[], int[], Datatype, int)}. */
    public Prequest gathervInit(
            @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root, Info info)
            throws MPIException {
        return init(info).moveListed(GATHERV, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /** Makes a persistent {@link #gatherv(Object, long[], long[], Datatype, int)}. */
    public Prequest gathervInit(
            @Nullable Object recvbuf, long[] recvcount, long[] displs, Datatype recvtype, int root, Info info)
            throws MPIException {
        return init(info).moveListed(GATHERV, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /** Makes a persistent {@link #gatherv(Object, long, Datatype, int)}. See {@link Prequest}. */
    public Prequest gathervInit(@Nullable Object sendbuf, long sendcount, Datatype sendtype, int root, Info info)
            throws MPIException {
        return init(info).moveListed(GATHERV, sendbuf, sendcount, sendtype, null, null, null, sendtype, root);
    }

    /** Makes a persistent {@link #scatter(Object, long, Datatype, Object, long, Datatype, int)}. */
    public Prequest scatterInit(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int root,
            Info info)
            throws MPIException {
        return init(info).move(SCATTER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /** Makes a persistent {@link #scatter(Object, long, Datatype, int)}. See {@link Prequest}. */
    public Prequest scatterInit(@Nullable Object buf, long count, Datatype type, int root, Info info)
            throws MPIException {
        return init(info).move(SCATTER, buf, count, type, IN_PLACE, count, type, root);
    }

    /** Makes a persistent {@link #scatterv(Object, int[], int[], Datatype, Object, long, Datatype, int)}. */
    public Prequest scattervInit(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            int root,
            Info info)
            throws MPIException {
        return init(info)
                .moveListed(SCATTERV, recvbuf, recvcount, recvtype, sendbuf, sendcount, displs, sendtype, root);
    }

    /** Makes a persistent {@link #scatterv(Object, long[], long[], Datatype, Object, long, Datatype, Integer)}. */
    public Prequest scattervInit(
            @Nullable Object sendbuf,
            long[] sendcount,
            long[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            Integer root,
            Info info)
            throws MPIException {
        return init(info)
                .moveListed(SCATTERV, recvbuf, recvcount, recvtype, sendbuf, sendcount, displs, sendtype, rootOf(root));
    }

    /** Makes a persistent {@link #scatterv(Object, int[], int[], Datatype, int)}. */
    public Prequest scattervInit(
            @Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root, Info info)
            throws MPIException {
        return init(info).moveListed(SCATTERV, IN_PLACE, 0, sendtype, sendbuf, sendcount, displs, sendtype, root);
    }

    /** Makes a persistent {@link #scatterv(Object, long[], long[], Datatype, int)}. */
    public Prequest scattervInit(
            @Nullable Object sendbuf, long[] sendcount, long[] displs, Datatype sendtype, int root, Info info)
            throws MPIException {
        return init(info).moveListed(SCATTERV, IN_PLACE, 0, sendtype, sendbuf, sendcount, displs, sendtype, root);
    }

    /** Makes a persistent {@link #scatterv(Object, long, Datatype, int)}. See {@link Prequest}. */
    public Prequest scattervInit(@Nullable Object recvbuf, long recvcount, Datatype recvtype, int root, Info info)
            throws MPIException {
        return init(info).moveListed(SCATTERV, recvbuf, recvcount, recvtype, null, null, null, recvtype, root);
    }

    /** Makes a persistent {@link #allGather(Object, long, Datatype, Object, long, Datatype)}. */
    public Prequest allGatherInit(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            Info info)
            throws MPIException {
        return init(info).move(ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Makes a persistent {@link #allGather(Object, long, Datatype)}. See {@link Prequest}. */
    public Prequest allGatherInit(@Nullable Object buf, long count, Datatype type, Info info) throws MPIException {
        return init(info).move(ALLGATHER, IN_PLACE, count, type, buf, count, type, 0);
    }

    /** Makes a persistent {@link #allGatherv(Object, long, Datatype, Object, int[], int[], Datatype)}. */
    public Prequest allGathervInit(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            Info info)
            throws MPIException {
        return init(info).moveListed(ALLGATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /** Makes a persistent {@link #allGatherv(Object, long, Datatype, Object, long[], long[], Datatype)}. */
    public Prequest allGathervInit(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long[] recvcount,
            long[] displs,
            Datatype recvtype,
            Info info)
            throws MPIException {
        return init(info).moveListed(ALLGATHERV, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /** Makes a persistent {@link #allGatherv(Object, int[], int[], Datatype)}. See {@link Prequest}. */
    public Prequest allGathervInit(
            @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, Info info) throws MPIException {
        return init(info).moveListed(ALLGATHERV, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /** Makes a persistent {@link #allGatherv(Object, long[], long[], Datatype)}. See {@link Prequest}. */
    public Prequest allGathervInit(
            @Nullable Object recvbuf, long[] recvcount, long[] displs, Datatype recvtype, Info info)
            throws MPIException {
        return init(info).moveListed(ALLGATHERV, IN_PLACE, 0, recvtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /** Makes a persistent {@link #allToAll(Object, long, Datatype, Object, long, Datatype)}. */
    public Prequest allToAllInit(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            Info info)
            throws MPIException {
        return init(info).move(ALLTOALL, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Makes a persistent {@link #allToAll(Object, long, Datatype)}. See {@link Prequest}. */
    public Prequest allToAllInit(@Nullable Object buf, long count, Datatype type, Info info) throws MPIException {
        return init(info).move(ALLTOALL, buf, count, type, buf, count, type, 0);
    }

    /** Makes a persistent {@link #allToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}. */
    public Prequest allToAllvInit(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype,
            Info info)
            throws MPIException {
        return init(info)
                .exchangeListed(
                        ALLTOALLV, sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype);
    }

    /** Makes a persistent {@link #allToAllv(Object, long[], long[], Datatype, Object, long[], long[], Datatype)}. */
    public Prequest allToAllvInit(
            @Nullable Object sendbuf,
            long[] sendcount,
            long[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long[] recvcount,
            long[] rdispls,
            Datatype recvtype,
            Info info)
            throws MPIException {
        return init(info)
                .exchangeListed(
                        ALLTOALLV, sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype);
    }

    /** Makes a persistent {@link #allToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}. */
    public Prequest allToAllwInit(
            @Nullable Object sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes,
            Info info)
            throws MPIException {
        return init(info)
                .exchangeTyped(
                        ALLTOALLW, sendBuf, sendCount, sDispls, sendTypes, recvBuf, recvCount, rDispls, recvTypes);
    }

    /**
     * Makes a persistent {@link #allToAllw(Object, long[], long[], Datatype[], Object, long[], long[], Datatype[])}.
     */
    public Prequest allToAllwInit(
            @Nullable Object sendBuf,
            long[] sendCount,
            long[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            long[] recvCount,
            long[] rDispls,
            Datatype[] recvTypes,
            Info info)
            throws MPIException {
        return init(info)
                .exchangeTyped(
                        ALLTOALLW, sendBuf, sendCount, sDispls, sendTypes, recvBuf, recvCount, rDispls, recvTypes);
    }

    /** Makes a persistent {@link #neighborAllGather(Object, long, Datatype, Object, long, Datatype)}. */
    public Prequest neighborAllGatherInit(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            Info info)
            throws MPIException {
        return init(info).move(NEIGHBOR_ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /** Makes a persistent {@link #neighborAllGatherv(Object, long, Datatype, Object, int[], int[], Datatype)}. */
    public Prequest neighborAllGathervInit(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            Info info)
            throws MPIException {
        return init(info)
                .moveListed(NEIGHBOR_ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /** Makes a persistent {@link #neighborAllGatherv(Object, long, Datatype, Object, long[], long[], Datatype)}. */
    public Prequest neighborAllGathervInit(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long[] recvcount,
            long[] displs,
            Datatype recvtype,
            Info info)
            throws MPIException {
        return init(info)
                .moveListed(NEIGHBOR_ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, 0);
    }

    /** Makes a persistent {@link #neighborAllToAll(Object, long, Datatype, Object, long, Datatype)}. */
    public Prequest neighborAllToAllInit(
            @Nullable Object sendbuf,
            long sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            Datatype recvtype,
            Info info)
            throws MPIException {
        return init(info).move(NEIGHBOR_ALLTOALL, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, 0);
    }

    /**
     * Makes a persistent {@link #neighborAllToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}.
     */
    public Prequest neighborAllToAllvInit(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype,
            Info info)
            throws MPIException {
        return init(info)
                .exchangeListed(
                        NEIGHBOR_ALLTOALL,
                        sendbuf,
                        sendcount,
                        sdispls,
                        sendtype,
                        recvbuf,
                        recvcount,
                        rdispls,
                        recvtype);
    }

    /**
     * Makes a persistent {@link #neighborAllToAllv(Object, long[], long[], Datatype, Object, long[], long[],
     * Datatype)}.
     */
    public Prequest neighborAllToAllvInit(
            @Nullable Object sendbuf,
            long[] sendcount,
            long[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            long[] recvcount,
            long[] rdispls,
            Datatype recvtype,
            Info info)
            throws MPIException {
        return init(info)
                .exchangeListed(
                        NEIGHBOR_ALLTOALL,
                        sendbuf,
                        sendcount,
                        sdispls,
                        sendtype,
                        recvbuf,
                        recvcount,
                        rdispls,
                        recvtype);
    }

    /**
     * Makes a persistent {@link #neighborAllToAllw(Object, int[], int[], Datatype[], Object, int[], int[],
     * Datatype[])}.
     */
    public Prequest neighborAllToAllwInit(
            @Nullable Object sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes,
            Info info)
            throws MPIException {
        return init(info)
                .exchangeTyped(
                        NEIGHBOR_ALLTOALL,
                        sendBuf,
                        sendCount,
                        sDispls,
                        sendTypes,
                        recvBuf,
                        recvCount,
                        rDispls,
                        recvTypes);
    }

    /**
     * Makes a persistent {@link #neighborAllToAllw(Object, long[], long[], Datatype[], Object, long[], long[],
     * Datatype[])}.
     */
    public Prequest neighborAllToAllwInit(
            @Nullable Object sendBuf,
            long[] sendCount,
            long[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            long[] recvCount,
            long[] rDispls,
            Datatype[] recvTypes,
            Info info)
            throws MPIException {
        return init(info)
                .exchangeTyped(
                        NEIGHBOR_ALLTOALL,
                        sendBuf,
                        sendCount,
                        sDispls,
                        sendTypes,
                        recvBuf,
                        recvCount,
                        rDispls,
                        recvTypes);
    }

    /** Makes a persistent {@link #reduce(Object, Object, long, Datatype, Op, int)}. */
    public Prequest reduceInit(
            @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op, int root, Info info)
            throws MPIException {
        return init(info).combine(REDUCE, sendbuf, recvbuf, count, null, type, op, root);
    }

    /** Makes a persistent {@link #reduce(Object, long, Datatype, Op, int)}. */
    public Prequest reduceInit(@Nullable Object buf, long count, Datatype type, Op op, int root, Info info)
            throws MPIException {
        return init(info).combine(REDUCE, IN_PLACE, buf, count, null, type, op, root);
    }

    /** Makes a persistent {@link #allReduce(Object, Object, long, Datatype, Op)}. */
    public Prequest allReduceInit(
            @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op, Info info)
            throws MPIException {
        return init(info).combine(ALLREDUCE, sendbuf, recvbuf, count, null, type, op, 0);
    }

    /** Makes a persistent {@link #allReduce(Object, long, Datatype, Op)}. See {@link Prequest}. */
    public Prequest allReduceInit(@Nullable Object buf, long count, Datatype type, Op op, Info info)
            throws MPIException {
        return init(info).combine(ALLREDUCE, IN_PLACE, buf, count, null, type, op, 0);
    }

    /** Makes a persistent {@link #reduceScatter(Object, Object, int[], Datatype, Op)}. */
    public Prequest reduceScatterInit(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op, Info info)
            throws MPIException {
        return init(info).combine(REDUCE_SCATTER, sendbuf, recvbuf, 0, recvcounts, type, op, 0);
    }

    /** Makes a persistent {@link #reduceScatter(Object, Object, long[], Datatype, Op)}. */
    public Prequest reduceScatterInit(
            @Nullable Object sendbuf, @Nullable Object recvbuf, long[] recvcounts, Datatype type, Op op, Info info)
            throws MPIException {
        return init(info).combine(REDUCE_SCATTER, sendbuf, recvbuf, 0, recvcounts, type, op, 0);
    }

    /** Makes a persistent {@link #reduceScatter(Object, int[], Datatype, Op)}. See {@link Prequest}. */
    public Prequest reduceScatterInit(@Nullable Object buf, int[] counts, Datatype type, Op op, Info info)
            throws MPIException {
        return init(info).combine(REDUCE_SCATTER, IN_PLACE, buf, 0, counts, type, op, 0);
    }

    /** Makes a persistent {@link #reduceScatter(Object, long[], Datatype, Op)}. See {@link Prequest}. */
    public Prequest reduceScatterInit(@Nullable Object buf, long[] counts, Datatype type, Op op, Info info)
            throws MPIException {
        return init(info).combine(REDUCE_SCATTER, IN_PLACE, buf, 0, counts, type, op, 0);
    }

    /** Makes a persistent {@link #reduceScatterBlock(Object, Object, long, Datatype, Op)}. */
    public Prequest reduceScatterBlockInit(
            @Nullable Object sendbuf, @Nullable Object recvbuf, long recvcount, Datatype type, Op op, Info info)
            throws MPIException {
        return init(info).combine(REDUCE_SCATTER_BLOCK, sendbuf, recvbuf, recvcount, null, type, op, 0);
    }

    /** Makes a persistent {@link #reduceScatterBlock(Object, long, Datatype, Op)}. See {@link Prequest}. */
    public Prequest reduceScatterBlockInit(@Nullable Object buf, long count, Datatype type, Op op, Info info)
            throws MPIException {
        return init(info).combine(REDUCE_SCATTER_BLOCK, IN_PLACE, buf, count, null, type, op, 0);
    }

    /** Copies elements, without their gaps, into {@code outbuf} at a position, and returns the position after them. */
    public int pack(@Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
            throws MPIException {
        return (int) pack(inbuf, (long) incount, type, outbuf, (long) position);
    }

    /** Like the other {@code pack}, for any count, into a {@code byte[]}, a {@code ByteBuffer} or a segment. */
    public long pack(@Nullable Object inbuf, long incount, Datatype type, Object outbuf, long position)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            live();
            return runtime.packing().pack(inbuf, incount, Datatype.mapOf(type), outbuf, position, false);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** The reverse of {@link #pack}. Returns the position after what it has read. */
    public int unpack(byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type)
            throws MPIException {
        return (int) unpack(inbuf, (long) position, outbuf, (long) outcount, type);
    }

    /** Like the other {@code unpack}, for any count, from a {@code byte[]}, a {@code ByteBuffer} or a segment. */
    public long unpack(Object inbuf, long position, @Nullable Object outbuf, long outcount, Datatype type)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            live();
            return runtime.packing().unpack(inbuf, position, outbuf, outcount, Datatype.mapOf(type), false);
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Returns the bytes that {@link #pack} needs for so many elements, or {@code MPI.UNDEFINED} if that is no {@code int}. */
    public int packSize(int incount, Datatype type) throws MPIException {
        return call(_ -> {
            TypeMap map = Datatype.describedBy(type);
            return incount > 0 && map.size() > Integer.MAX_VALUE / incount
                    ? MPI.UNDEFINED
                    : (int) Packing.size(incount, map);
        });
    }

    /** Like the other {@code packSize}, for any count and size. */
    public long packSize(long incount, Datatype type) throws MPIException {
        return call(_ -> Packing.size(incount, Datatype.describedBy(type)));
    }

    @Override
    public String toString() {
        return name.isEmpty() ? "an unnamed communicator" : name;
    }

    /** The status is made beforehand: new memory misses the cache, and a reply's stores would wait behind that. */
    @Inline
    private static Status finishReceive(Status status, MpiRuntime runtime, PointToPoint messages, Operation receive) {
        messages.awaitReceive(receive);
        status.source = receive.source();
        status.tag = receive.tag();
        status.bytes = receive.bytes();
        runtime.requests.conclude(receive);
        return status;
    }

    @Hot(apart = true)
    private Request move(
            boolean blocking,
            Collective kind,
            @Nullable Object sendbuf,
            long sendcount,
            @Nullable Datatype sendtype,
            @Nullable Object recvbuf,
            long recvcount,
            @Nullable Datatype recvtype,
            int root)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            return requestOf(live().collectives()
                    .move(
                            blocking,
                            kind,
                            sendbuf,
                            sendcount,
                            Datatype.mapOrNull(sendtype),
                            recvbuf,
                            recvcount,
                            Datatype.mapOrNull(recvtype),
                            root));
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    private Request moveListed(
            boolean blocking,
            Collective kind,
            @Nullable Object block,
            long count,
            Datatype blockType,
            @Nullable Object list,
            @Nullable Object counts,
            @Nullable Object displs,
            Datatype listType,
            int root)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            return requestOf(live().collectives()
                    .moveListed(
                            blocking,
                            kind,
                            block,
                            count,
                            Datatype.mapOrNull(blockType),
                            list,
                            counts,
                            displs,
                            Datatype.mapOrNull(listType),
                            root));
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    private Request exchangeListed(
            boolean blocking,
            Collective kind,
            @Nullable Object sendbuf,
            Object sendcounts,
            Object sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            Object recvcounts,
            Object rdispls,
            Datatype recvtype)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            return requestOf(live().collectives()
                    .allToAllv(
                            blocking,
                            kind,
                            sendbuf,
                            sendcounts,
                            sdispls,
                            Datatype.mapOrNull(sendtype),
                            recvbuf,
                            recvcounts,
                            rdispls,
                            Datatype.mapOrNull(recvtype)));
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    private Request exchangeTyped(
            boolean blocking,
            Collective kind,
            @Nullable Object sendbuf,
            Object sendcounts,
            Object sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            Object recvcounts,
            Object rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            return requestOf(live().collectives()
                    .allToAllw(
                            blocking,
                            kind,
                            sendbuf,
                            sendcounts,
                            sdispls,
                            sendtypes,
                            recvbuf,
                            recvcounts,
                            rdispls,
                            recvtypes,
                            Datatype::mapOf));
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    @Hot(apart = true)
    final Request combine(
            boolean blocking,
            Collective kind,
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            long count,
            @Nullable Object counts,
            Datatype type,
            Op op,
            int root)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            CollectiveCalls calls = live().collectives();
            if (root == MPI.PROC_NULL) {
                // Such a rank need pass neither a datatype nor an operation.
                return requestOf(
                        calls.reduce(blocking, kind, null, null, 0, null, TypeMap.BYTE, PredefinedOp.BOR, root));
            }
            ReduceOp known = Op.knownFor(op, Datatype.mapOrNull(type));
            ReduceOp reduction = known != null ? known : checkedReduction(calls, op, type);
            return requestOf(calls.reduce(
                    blocking, kind, sendbuf, recvbuf, count, counts, Datatype.mapOf(type), reduction, root));
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    @Cold
    static ReduceOp checkedReduction(CollectiveCalls calls, Op op, Datatype type) {
        try {
            return Op.reductionOf(op, type);
        } catch (MpiError e) {
            throw calls.refuse(e);
        }
    }

    final CollectiveInits init(Info info) {
        return new CollectiveInits(this, info);
    }

    /** Null becomes a number that is no root, which the call then refuses. */
    private static int rootOf(@Nullable Integer root) {
        return root == null ? MPI.UNDEFINED : root;
    }

    /** The request of a collective, which only one that does not block has. */
    private Request requestOf(@Nullable Operation started) {
        return started == null ? MPI.REQUEST_NULL : newRequest(started);
    }

    @Cold
    private Request newRequest(Operation started) {
        return new Request(Calls.running().requests.adopt(started), errors);
    }

    private Comm duplicate(Supplier<Map<String, String>> newHints) throws MPIException {
        Comm copy = blank();
        construct(copy, live -> {
            copy.hints = newHints.get();
            return live.duplicate();
        });
        return call(_ -> withAttributes(copy));
    }

    /** Copies the attributes to a duplicate, which is freed if a callback fails. */
    private Comm withAttributes(Comm copy) throws MPIException {
        try {
            attributes.copyTo(copy.attributes);
            return copy;
        } catch (MpiError e) {
            if (copy.request != null) {
                copy.request.finishUninterruptibly();
            }
            copy.free();
            throw e;
        }
    }

    /** Makes a collective call that gives a new handle its communicator. */
    final <C extends Comm> C construct(C blank, Function<CommHandle, @Nullable CommHandle> constructor)
            throws MPIException {
        return call(live -> child(blank, live.<@Nullable CommHandle>collectively(constructor)));
    }

    /** Gives a new handle this one's error handler, and a communicator unless that is null. */
    final <C extends Comm> C child(C blank, @Nullable CommHandle made) {
        blank.errors.setHandler(errors.handler());
        if (made != null) {
            blank.bind(made);
        }
        return blank;
    }

    final void bind(CommHandle made) {
        handle = made;
        forming = false;
        made.setErrorsFatal(errors.handler().equals(Errhandler.FATAL));
    }

    final void unbind() {
        handle = null;
        absence = "has been freed";
    }

    final void rename(String newName) {
        name = newName;
        live().setName(newName);
    }

    static CommHandle handleOf(@Nullable Comm comm) {
        return Arguments.given(comm, ErrorClass.COMM, "the communicator").live();
    }

    final CommHandle live() {
        CommHandle live = handle;
        if (live == null) {
            throw absent();
        }
        return live;
    }

    @Cold
    private MpiError absent() {
        return new MpiError(ErrorClass.COMM, "the communicator " + absence);
    }

    /** Like {@link #live}, for a call that only reads a constant and so takes no token. */
    final CommHandle checked() throws MPIException {
        Calls.get();
        try {
            return live();
        } catch (MpiError e) {
            throw raise(e);
        }
    }

    @Cold
    final MPIException raise(MpiError error) {
        return handle == null ? Calls.raise(error) : errors.raise(error);
    }

    /** Runs a call whose speed does not matter. */
    final <T extends @Nullable Object> T call(Calls.Body<CommHandle, T> body) throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            return body.run(live());
        } catch (MpiError e) {
            throw raise(e);
        } finally {
            runtime.exit();
        }
    }

    private void run(Calls.Action<CommHandle> body) throws MPIException {
        call(live -> {
            body.run(live);
            return body;
        });
    }
}
