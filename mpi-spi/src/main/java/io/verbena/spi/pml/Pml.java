package io.verbena.spi.pml;

import io.verbena.platform.memory.Memory;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Moves messages, and matches them by context, source and tag. Two messages from one sender that match one receive are
 * received in the order sent, and two receives that match one message are served in the order posted.
 *
 * <p>A PML knows nothing of communicators. A <em>context</em> is a number that the <em>receiver</em> chose for one
 * stream of one communicator and told to the other members, so no agreement is needed to make one. The <em>source</em> is
 * the sender's rank in that communicator.
 *
 * <p>Call with the progress token held. No call blocks or runs a listener of another operation. Arguments have been
 * checked. The {@link Payload} object is the caller's again on return; the memory behind it is the operation's until
 * that is done, which it may be at once. A lost peer is reported to {@link ProcessContext#peerLost}.
 */
public interface Pml {
    /** As a receive's source or tag, matches any. */
    int ANY = -1;

    /** Contexts run from 0 to this. */
    int MAX_CONTEXT = (1 << 19) - 1;

    /** Tags run from 0 to this, which is at least 32767. */
    int maxTag();

    /**
     * Sends a standard-mode message if that can be finished here and now, which saves short messages an operation.
     *
     * @return false if nothing was done: call {@link #send}
     */
    boolean sendNow(Peer to, int context, int source, int tag, Payload data);

    /** Starts a send. A synchronous one is not done until a receive has matched it. */
    Operation send(Peer to, int context, int source, int tag, Payload data, boolean synchronous);

    /** Whether the receiver of a send whose buffer was lost hears of that. If not, the send ends at once and nothing leaves. */
    default boolean tellsOfLostBuffers() {
        return true;
    }

    /** Whether a send that no receive has matched can be cancelled. */
    default boolean cancelsSends() {
        return true;
    }

    /** Whether a contiguous payload that is {@linkplain Memory#isOnGpu() on a GPU} is better passed than staged. */
    default boolean takesGpuMemory() {
        return false;
    }

    /** Posts a receive. It writes no byte beyond the message's length or the payload's size. */
    Operation receive(int context, int source, int tag, Payload into);

    /** The message that such a receive would match now, valid until the next call. Drives no progress. */
    @Nullable
    Envelope probe(int context, int source, int tag);

    /** Like {@link #probe}, but takes the message out of matching, to be passed once to {@link #receiveClaimed}. */
    @Nullable
    Envelope claim(int context, int source, int tag);

    Operation receiveClaimed(Envelope message, Payload into);

    /**
     * Gives up a peer that has been lost. Every send to it and every receive that has matched one of its messages, now or
     * later, ends as {@link Outcome#PROC_FAILED} unless it is complete; nothing more is owed to it.
     * Listeners may run in this call.
     */
    void failPeer(Peer peer);

    /**
     * Ends with an outcome the posted receives of a context that have not matched and could match a source; with
     * {@link #ANY}, all of them. Listeners may run in this call, or in a later poll.
     */
    void failReceives(int context, int source, Outcome outcome);

    /** Like {@link #failReceives}, but leaves those from any source, if this PML can tell them apart. */
    default void failReceivesNaming(int context, int source, Outcome outcome) {
        failReceives(context, source, outcome);
    }

    /**
     * Shows each message that has arrived unmatched, with its context, oldest first.
     *
     * @return false if this PML cannot list them
     */
    default boolean listUnmatched(ObjIntConsumer<Envelope> each) {
        return false;
    }

    /** Starts or, with null, ends the reports to an observer. A PML need make none. */
    default void observe(@Nullable PmlObserver observer) {}

    /** The name of what carries the messages to a peer, such as {@code tcp}. */
    default String transportTo(Peer peer) {
        return describeTransports();
    }

    /** The name of the {@code osc} component that must be selected for windows to {@link #expose} their memory. */
    default String oscComponent() {
        return "rdma";
    }

    /** Opens a window's memory to the peers' puts and gets. Null if this PML has no device to do them. */
    @SuppressWarnings("exports") // Raw memory is for our own components.
    default @Nullable Exposure expose(Memory memory, long offset, long length) {
        return null;
    }

    /**
     * Opens whatever a process of another job might need, and adds it to this process's card. May be called many times.
     *
     * @param onOtherMachines false if all of them are known to be on this machine, so that nothing need listen elsewhere
     */
    void prepareForOtherJobs(boolean onOtherMachines);

    /** This PML's part of a {@code --report-transports} line, such as {@code pml ob1 btl self,sm}. */
    String describeTransports();

    /**
     * The first step of finalizing: from now on a peer that hangs up is no fault. The runtime then drives progress until
     * {@link #isFlushed()}, passes a barrier while still driving it, and calls {@link #close()}.
     */
    void expectDisconnects();

    /** Whether everything that was sent eagerly or is owed to a peer has left. */
    boolean isFlushed();

    void close();
}
