package io.verbena.btl.openib.connect;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.verbena.btl.openib.memory.Block;
import io.verbena.btl.openib.memory.BlockSource;
import io.verbena.btl.openib.select.LocalPort;
import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.DatagramQueue;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.QueuePair;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.job.PeerTable;
import java.lang.foreign.MemorySegment;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * udcm: connects the paths of one port by datagrams. Each step can be repeated, so a lost datagram costs a pause, and two
 * ranks that ask at once need no tie-break.
 *
 * <pre>
 * makes its queue pairs
 *   REQUEST: their numbers ------------&gt; makes its own, and connects them
 * connects &lt;------------ REPLY: numbers
 *   first credits, by RDMA write ======&gt; is ready too
 * </pre>
 */
public final class DatagramConnector implements Connector {
    private static final int DEPTH = 64;
    private static final int BLOCK_SIZE = DatagramQueue.HEADER + Greeting.MAX_BYTES;

    /** The registered memory that one of these takes. */
    public static final long BYTES = 2 * DEPTH * BlockSource.stride(BLOCK_SIZE);

    private final PeerTable peers;
    private final Terms terms;
    private final Connectable.Directory paths;
    private final CompletionQueue completions;
    private final DatagramQueue queue;

    /** {@link #DEPTH} buffers for receives, then as many that sends take in turn. A request's id is its buffer's index. */
    private final Block buffers;

    private final IdentityHashMap<Connectable, Long> routes = new IdentityHashMap<>();
    private long sent;
    private long completed;

    public DatagramConnector(
            PeerTable peers, Terms terms, Connectable.Directory paths, LocalPort port, BlockSource memory) {
        this.peers = peers;
        this.terms = terms;
        this.paths = paths;
        Block block = memory.allocate(BYTES, Device.Access.LOCAL_WRITE);
        if (block == null) {
            throw memory.shortage(BYTES);
        }
        buffers = block;
        completions = port.device().createCompletionQueue(2 * DEPTH);
        queue = port.device().createDatagramQueue(port.info().number(), port.pkeyIndex(), completions, DEPTH);
        for (int index = 0; index < DEPTH; index++) {
            queue.addReceive(index, address(index), BLOCK_SIZE, buffers.localKey);
        }
        queue.commitReceives();
    }

    /** The queue pair that peers send their requests to. */
    public int number() {
        return queue.number();
    }

    @Override
    public void request(Connectable path) {
        send(Greeting.REQUEST, path);
    }

    @Override
    public int poll() {
        int count = completions.poll();
        for (int at = 0; at < count; at++) {
            long index = completions.id(at);
            if (index >= DEPTH) {
                completed++;
            } else if (completions.status(at) == CompletionQueue.SUCCESS) {
                int length = Math.max(0, completions.length(at) - DatagramQueue.HEADER);
                byte[] received = RawMemory.ALL
                        .asSlice(address(index) + DatagramQueue.HEADER, length)
                        .toArray(JAVA_BYTE);
                queue.addReceive(index, address(index), BLOCK_SIZE, buffers.localKey);
                queue.commitReceives();
                Greeting greeting = Greeting.decode(received, peers);
                Connectable path = greeting == null ? null : paths.find(greeting.from(), greeting.path());
                if (greeting != null && path != null) {
                    answer(greeting, path);
                }
            }
        }
        return count;
    }

    private void answer(Greeting greeting, Connectable path) {
        try {
            if (!path.isJoined()) {
                Span span = path.span();
                List<QueuePair> own = path.queuePairs();
                for (int index = 0; index < own.size(); index++) {
                    own.get(index)
                            .connect(
                                    terms.route(span),
                                    greeting.queuePairs().get(index),
                                    terms.firstPacket(span),
                                    terms.reliability(span, index));
                }
                path.onJoined(greeting.mailbox(), greeting.key());
            }
            if (greeting.kind() == Greeting.REQUEST) {
                send(Greeting.REPLY, path);
            } else {
                path.onPeerReady();
            }
        } catch (VerbsException e) {
            path.lose(e);
        }
    }

    /** With no buffer free the datagram counts as lost. */
    private void send(byte kind, Connectable path) {
        if (sent - completed == DEPTH) {
            return;
        }
        Long route = routes.get(path);
        if (route == null) {
            route = queue.resolve(terms.route(path.span()));
            routes.put(path, route);
        }
        byte[] greeting = Greeting.encode(kind, peers.self(), path, 0, path.queuePairs());
        long index = DEPTH + sent % DEPTH;
        MemorySegment.copy(greeting, 0, RawMemory.ALL, JAVA_BYTE, address(index), greeting.length);
        queue.send(
                index,
                address(index),
                greeting.length,
                buffers.localKey,
                route,
                path.span().remote().datagramQueue());
        sent++;
    }

    private long address(long index) {
        return buffers.address + index * BlockSource.stride(BLOCK_SIZE);
    }
}
