package mpi;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.CommHandle;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.SendMode;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.progress.Operation;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A group of processes that exchange messages. A buffer is an array with an offset into it; the count is in elements of
 * the datatype. With {@code MPI.OBJECT} the array holds serializable objects, which a receive replaces with new ones.
 */
@Hot
public class Comm {
    /** The same as {@link #Group()}. */
    @SuppressWarnings("NullAway.Init")
    public Group group;

    /** Null before Init, after Free, and for {@code MPI.COMM_NULL}. */
    private @Nullable CommHandle handle;

    private final Map<Integer, Object> attributes = new ConcurrentHashMap<>();

    Comm() {}

    final void bind(CommHandle made) {
        handle = made;
        group = new Group(made.group());
    }

    final void setAttribute(int keyval, Object value) {
        attributes.put(keyval, value);
    }

    @Inline
    final CommHandle live() {
        CommHandle live = handle;
        if (live == null) {
            throw notLive();
        }
        return live;
    }

    @Cold
    private static MPIException notLive() {
        Calls.get();
        return Calls.raise(new MpiError(
                ErrorClass.COMM,
                "the communicator is MPI.COMM_NULL, has been freed, or does not have this rank as a member"));
    }

    /** Runs a collective constructor, and binds its result to a new object. Returns null to a process that it leaves out. */
    final <C extends Comm> @Nullable C construct(C blank, Function<CommHandle, @Nullable CommHandle> constructor) {
        CommHandle made = Calls.<@Nullable CommHandle>call(_ -> live().<@Nullable CommHandle>collectively(constructor));
        if (made == null) {
            return null;
        }
        blank.bind(made);
        return blank;
    }

    /** An unbound object of the same class. */
    Comm blank() {
        return new Comm();
    }

    /** How many processes it has; of an intercommunicator, on this side. */
    @Hot
    public int Size() throws MPIException {
        return live().size();
    }

    /** This process's number in it. */
    @Hot
    public int Rank() throws MPIException {
        return live().rank();
    }

    /** Its processes; of an intercommunicator, those on this side. */
    public Group Group() throws MPIException {
        live();
        return group;
    }

    /** Returns {@code MPI.IDENT}, {@code MPI.CONGRUENT}, {@code MPI.SIMILAR} or {@code MPI.UNEQUAL}. */
    public static int Compare(Comm comm1, Comm comm2) throws MPIException {
        return Calls.call(_ -> Group.likeness(Calls.given(comm1, "a communicator")
                .live()
                .compare(Calls.given(comm2, "a communicator").live())));
    }

    /** Collective. Makes a communicator with the same processes and topology, whose messages are apart from this one's. */
    @Override
    public Object clone() throws MPIException {
        return Objects.requireNonNull(construct(blank(), CommHandle::duplicate));
    }

    /** Gives up a communicator that the program has made. Operations that are under way on it still end. */
    public void Free() throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            if (handle != null && !handle.equals(runtime.world()) && !handle.equals(runtime.self())) {
                handle.free();
                handle = null;
            }
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Whether it is an intercommunicator. */
    public boolean Test_inter() throws MPIException {
        return live().isInter();
    }

    /** Collective over {@code local_comm}. Joins that to another group, whose leader is {@code remote_leader} in this communicator. */
    public Intercomm Create_intercomm(Comm local_comm, int local_leader, int remote_leader, int tag)
            throws MPIException {
        Comm side = Calls.compute(() -> Calls.given(local_comm, "the local communicator"));
        return Objects.requireNonNull(side.construct(
                new Intercomm(),
                live -> live.createIntercomm(local_leader, this::live, remote_leader, Tags.ofSend(tag))));
    }

    /** The value of {@code MPI.TAG_UB}, {@code MPI.HOST} or {@code MPI.IO} on {@code MPI.COMM_WORLD}, as an {@code Integer}. */
    public Object Attr_get(int keyval) throws MPIException {
        Object value = attributes.get(keyval);
        if (value == null) {
            throw Calls.raise(new MpiError(ErrorClass.KEYVAL, "the communicator has no attribute with key " + keyval));
        }
        return value;
    }

    /** Removes an attribute. */
    public void Attr_delete(int keyval) throws MPIException {
        attributes.remove(keyval);
    }

    /** Returns {@code MPI.CART}, {@code MPI.GRAPH} or {@code MPI.UNDEFINED}. */
    public int Topo_test() throws MPIException {
        return live().topology() == null ? MPI.UNDEFINED : this instanceof Cartcomm ? MPI.CART : MPI.GRAPH;
    }

    /** Ends the whole job with a status. */
    public void Abort(int errorcode) throws MPIException {
        throw Calls.get().abort(errorcode, "the program called Abort(" + errorcode + ")");
    }

    /** Sends a message. Up to {@code mpi_mpj_eager_limit}, 128 KiB at first, it does not wait for the receive. */
    @Hot(apart = true)
    public void Send(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        TypeMap map = Datatype.plainMapOf(datatype);
        if (map == null) {
            send(SendMode.STANDARD, buf, offset, count, datatype, dest, tag);
            return;
        }
        MpiRuntime runtime = Calls.enter();
        try {
            Calls.eagerSends.send(
                    live().messages, Calls.at(buf, offset), count, map, Calls.dest(dest), Tags.ofSend(tag));
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Starts a {@link #Send}. The array of a longer one must not change until the request is complete. */
    @Hot
    public Request Isend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return request(SendMode.STANDARD, buf, offset, count, datatype, dest, tag);
    }

    /** Prepares a {@link #Send} that can be started many times. */
    public Prequest Send_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return persistent(SendMode.STANDARD, buf, offset, count, datatype, dest, tag);
    }

    /** A send that copies the message into the room that {@link MPI#Buffer_attach} has given. */
    public void Bsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        send(SendMode.BUFFERED, buf, offset, count, datatype, dest, tag);
    }

    /** Starts a {@link #Bsend}. */
    public Request Ibsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return request(SendMode.BUFFERED, buf, offset, count, datatype, dest, tag);
    }

    /** Prepares a {@link #Bsend} that can be started many times. */
    public Prequest Bsend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return persistent(SendMode.BUFFERED, buf, offset, count, datatype, dest, tag);
    }

    /** A send that is done only when a receive has matched it. */
    public void Ssend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        send(SendMode.SYNCHRONOUS, buf, offset, count, datatype, dest, tag);
    }

    /** Starts a {@link #Ssend}. */
    public Request Issend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return request(SendMode.SYNCHRONOUS, buf, offset, count, datatype, dest, tag);
    }

    /** Prepares a {@link #Ssend} that can be started many times. */
    public Prequest Ssend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return persistent(SendMode.SYNCHRONOUS, buf, offset, count, datatype, dest, tag);
    }

    /** A send whose receive has been posted; it goes as a standard one. */
    public void Rsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        send(SendMode.STANDARD, buf, offset, count, datatype, dest, tag);
    }

    /** Starts a {@link #Rsend}. */
    public Request Irsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return request(SendMode.STANDARD, buf, offset, count, datatype, dest, tag);
    }

    /** Prepares a {@link #Rsend} that can be started many times. */
    public Prequest Rsend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return persistent(SendMode.STANDARD, buf, offset, count, datatype, dest, tag);
    }

    /** Receives a message of at most {@code count} elements. Source and tag may be {@code MPI.ANY_SOURCE} and {@code MPI.ANY_TAG}. */
    @Hot(apart = true)
    public Status Recv(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            return finishReceive(
                    runtime, startReceive(buf, offset, count, datatype, source, tag, true), datatype, count);
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Starts a {@link #Recv}. */
    @Hot(apart = true)
    public Request Irecv(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            return new Request(
                    runtime.requests.adopt(startReceive(buf, offset, count, datatype, source, tag, false)),
                    datatype,
                    count);
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Prepares a {@link #Recv} that can be started many times. */
    public Prequest Recv_init(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
            throws MPIException {
        return persistent(null, buf, offset, count, datatype, source, tag);
    }

    /** Sends and receives at once. */
    @Hot(apart = true)
    @SuppressWarnings("ReferenceEquality") // Arrays with equal contents are different memory.
    public Status Sendrecv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        MpiRuntime runtime = Calls.enter();
        try {
            TypeMap out = Datatype.plainMapOf(sendtype);
            TypeMap in = Datatype.plainMapOf(recvtype);
            if (out != null && in != null) {
                // MPJ Express packs before it receives, so its programs may pass ranges that overlap.
                boolean copySent = sendbuf == recvbuf
                        && !endsBefore(sendoffset, sendcount, sendtype, recvoffset, recvtype)
                        && !endsBefore(recvoffset, recvcount, recvtype, sendoffset, sendtype);
                return finishReceive(
                        runtime,
                        live().messages
                                .exchange(
                                        Calls.at(sendbuf, sendoffset),
                                        sendcount,
                                        out,
                                        Calls.dest(dest),
                                        Tags.ofSend(sendtag),
                                        Calls.at(recvbuf, recvoffset),
                                        recvcount,
                                        in,
                                        Calls.source(source),
                                        Tags.ofReceive(recvtag),
                                        copySent),
                        recvtype,
                        recvcount);
            }
            Operation send = startSend(SendMode.STANDARD, sendbuf, sendoffset, sendcount, sendtype, dest, sendtag);
            try {
                return Recv(recvbuf, recvoffset, recvcount, recvtype, source, recvtag);
            } finally {
                if (send != null) {
                    runtime.requests.finish(send);
                }
            }
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    /** Sends a buffer's content, and receives into the same buffer. */
    public Status Sendrecv_replace(
            @Nullable Object buf,
            int offset,
            int count,
            Datatype datatype,
            int dest,
            int sendtag,
            int source,
            int recvtag)
            throws MPIException {
        return Sendrecv(buf, offset, count, datatype, dest, sendtag, buf, offset, count, datatype, source, recvtag);
    }

    /** Waits for a message that such a receive would match, and leaves it there. */
    @Hot
    public Status Probe(int source, int tag) throws MPIException {
        return Objects.requireNonNull(probe(source, tag, true));
    }

    /** Like {@link #Probe}, but returns null if there is none. */
    @Hot
    public @Nullable Status Iprobe(int source, int tag) throws MPIException {
        return probe(source, tag, false);
    }

    /** The most by which {@link #Pack} moves the position. */
    public int Pack_size(int incount, Datatype datatype) throws MPIException {
        return Calls.compute(() -> PackedSections.size(incount, Datatype.given(datatype)));
    }

    /** Adds data to a buffer at a position, and returns the next position. Send the buffer as {@code MPI.PACKED}, with that as its count. */
    public int Pack(
            @Nullable Object inbuf, int offset, int incount, Datatype datatype, mpjbuf.Buffer outbuf, int position)
            throws MPIException {
        return Calls.call(runtime -> PackedSections.pack(
                runtime.packing(),
                inbuf,
                offset,
                incount,
                Datatype.given(datatype),
                Calls.given(outbuf, "the buffer"),
                position));
    }

    /** Reads what one {@link #Pack} has put at a position, and returns the next position. */
    public int Unpack(
            mpjbuf.Buffer inbuf, int position, @Nullable Object outbuf, int offset, int outcount, Datatype datatype)
            throws MPIException {
        return Calls.call(runtime -> PackedSections.unpack(
                runtime.packing(),
                Calls.given(inbuf, "the buffer"),
                position,
                outbuf,
                offset,
                outcount,
                Datatype.given(datatype)));
    }

    /** Returns null if the application need not wait. */
    @Hot
    final @Nullable Operation startSend(
            SendMode mode, @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        TypeMap map = Datatype.given(datatype).plainMap;
        if (map == null) {
            return live().objectMessages()
                    .startSend(mode, datatype.serial(buf, offset, count), Calls.dest(dest), Tags.ofSend(tag));
        }
        return mode == SendMode.STANDARD
                ? Calls.eagerSends.start(
                        live().messages, Calls.at(buf, offset), count, map, Calls.dest(dest), Tags.ofSend(tag))
                : live().messages
                        .startSend(mode, Calls.at(buf, offset), count, map, Calls.dest(dest), Tags.ofSend(tag), false);
    }

    @Inline
    final Operation startReceive(
            @Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag, boolean blocking) {
        TypeMap map = Datatype.given(datatype).plainMap;
        return map == null
                ? startSerialReceive(buf, offset, count, datatype, source, tag)
                : live().messages
                        .startReceive(
                                Calls.at(buf, offset), count, map, Calls.source(source), Tags.ofReceive(tag), blocking);
    }

    @Cold
    private Operation startSerialReceive(
            @Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag) {
        return live().objectMessages()
                .startReceive(datatype.serial(buf, offset, count), Calls.source(source), Tags.ofReceive(tag));
    }

    @Inline
    private Status finishReceive(MpiRuntime runtime, Operation receive, Datatype datatype, int count) {
        Status status = Status.of(live().messages.awaitReceive(receive), datatype, count);
        runtime.requests.conclude(receive);
        return status;
    }

    @Inline
    private static boolean endsBefore(int offset, int count, Datatype type, int otherOffset, Datatype other) {
        long reach = type.map.reach(count);
        return reach >= 0 && other.map.reach(1) >= 0 && reach <= ((long) otherOffset - offset) * type.base.width;
    }

    @Cold
    private void send(
            SendMode mode, @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        MpiRuntime runtime = Calls.enter();
        try {
            Operation send = startSend(mode, buf, offset, count, datatype, dest, tag);
            if (send != null) {
                runtime.requests.finish(send);
            }
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    @Hot(apart = true)
    private Request request(
            SendMode mode, @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        MpiRuntime runtime = Calls.enter();
        try {
            return new Request(
                    runtime.requests.adopt(startSend(mode, buf, offset, count, datatype, dest, tag)), null, count);
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    private Prequest persistent(
            @Nullable SendMode mode,
            @Nullable Object buf,
            int offset,
            int count,
            Datatype datatype,
            int rank,
            int tag) {
        MpiRuntime runtime = Calls.enter();
        try {
            return new Prequest(this, mode, buf, offset, count, Datatype.given(datatype), rank, tag);
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }

    @Hot(apart = true)
    private @Nullable Status probe(int source, int tag, boolean blocking) {
        MpiRuntime runtime = Calls.enter();
        try {
            Envelope found = live().messages.probe(Calls.source(source), Tags.ofReceive(tag), false, blocking);
            return found == null ? null : Status.of(found.source(), found.tag(), found.bytes());
        } catch (MpiError e) {
            throw Calls.raise(e);
        } finally {
            runtime.exit();
        }
    }
}
