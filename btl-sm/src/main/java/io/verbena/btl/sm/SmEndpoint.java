package io.verbena.btl.sm;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.linux.SharedFile;
import io.verbena.platform.linux.SharedFileGoneException;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.btl.SingleCopy;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import io.verbena.spi.memory.Payload;
import org.jspecify.annotations.Nullable;

/** The endpoint to one peer on this host. Its ring is made by the first send. */
final class SmEndpoint implements Endpoint {
    private final SmBtl btl;
    private final ProcessContext context;
    private final Peer peer;
    private final SmSegmentLayout theirs;
    private final SharedFile theirFile;
    private final @Nullable SingleCopy singleCopy;
    private @Nullable SmRingWriter writer;
    private @Nullable SmConnectQueue theirQueue;

    SmEndpoint(SmBtl btl, ProcessContext context, Peer peer, SmSegmentLayout theirs) {
        this.btl = btl;
        this.context = context;
        this.peer = peer;
        this.theirs = theirs;
        theirFile = SharedFile.attach(context.settings(), theirs.handle());
        singleCopy = SmComponent.usesSingleCopy(context.settings())
                ? new CmaSingleCopy(btl.singleCopied, theirFile, theirs, context.settings())
                : null;
    }

    @Override
    public @Nullable SingleCopy singleCopy() {
        return singleCopy;
    }

    @Override
    public Btl btl() {
        return btl;
    }

    @Override
    public Peer peer() {
        return peer;
    }

    @Override
    @Hot(apart = true)
    public boolean send(long header0, long header1, Payload payload, long position, int length) {
        try {
            return (writer != null ? writer : connect()).write(header0, header1, payload, position, length);
        } catch (SharedFileGoneException e) {
            context.peerLost(peer, e);
            return false;
        } catch (VerbenaException e) {
            throw context.fail(e);
        }
    }

    @Cold
    private SmRingWriter connect() {
        theirQueue = theirs.mapConnectQueue(theirFile);
        Peer self = context.self();
        long ring = btl.ringCount();
        SmRingWriter made = btl.addRing();
        if (!theirQueue.offer(new SmConnectQueue.Entry(self.job().id(), self.rank(), ring))) {
            throw new VerbenaException(
                    peer + " has no room for shared memory from more than " + theirs.maxPeers() + " processes.",
                    "Raise " + SmComponent.MAX_OTHER_PEERS.name() + ".");
        }
        writer = made;
        return made;
    }

    /** Maps the ring that the peer has made for us; null if the peer is gone. */
    @Nullable
    SmRingReader attach(long ring, FragmentHandler handler) {
        try {
            long base = SmSegmentLayout.map(theirFile, theirs.ringOffset(ring), theirs.ringBytes());
            return new SmRingReader(
                    this,
                    handler,
                    base,
                    theirs.ringSize(),
                    SmSegmentLayout.map(theirFile, theirs.slotsOffset(), theirs.slotsBytes()));
        } catch (SharedFileGoneException e) {
            context.peerLost(peer, e);
            return null;
        }
    }

    /** Whether the peer no longer needs this process alive to map what it was sent. */
    boolean isAttached() {
        return writer == null || theirQueue == null || writer.hasConsumed(1) || theirQueue.isClosed();
    }

    @Override
    public void abandon() {
        if (writer != null) {
            writer.abandon();
        }
    }
}
