package io.verbena.btl.openib.connect;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.verbena.btl.openib.memory.RegisteredAllocator;
import io.verbena.btl.openib.memory.RegisteredBuffer;
import io.verbena.btl.openib.select.LocalPort;
import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.DatagramQueue;
import io.verbena.btl.openib.verbs.Device;
import io.verbena.btl.openib.verbs.VerbsException;
import io.verbena.platform.memory.RawMemory;
import io.verbena.spi.job.PeerTable;
import java.lang.foreign.MemorySegment;
import java.util.IdentityHashMap;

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
 *
 * An end that is not yet joined by what it has heard, as with XRC, answers with a request of its own.
 */
public final class UdcmConnector implements OpenibConnector {
    private static final int DEPTH = 64;
    private static final int BLOCK_SIZE = DatagramQueue.HEADER + ConnectMessage.MAX_BYTES;

    /** The registered memory that one of these takes. */
    public static final long BYTES = 2 * DEPTH * RegisteredAllocator.stride(BLOCK_SIZE);

    private final PeerTable peers;
    private final PathResolver resolver;
    private final ConnectableEndpoint.Directory paths;
    private final CompletionQueue completions;
    private final DatagramQueue queue;

    /** {@link #DEPTH} buffers for receives, then as many that sends take in turn. A request's id is its buffer's index. */
    private final RegisteredBuffer buffers;

    private final IdentityHashMap<ConnectableEndpoint, Long> routes = new IdentityHashMap<>();
    private long sent;
    private long completed;

    /** Whether work has failed, as a send can while the link is down. The queue then takes no more. */
    private boolean broken;

    public UdcmConnector(
            PeerTable peers,
            PathResolver resolver,
            ConnectableEndpoint.Directory paths,
            LocalPort port,
            RegisteredAllocator memory) {
        this.peers = peers;
        this.resolver = resolver;
        this.paths = paths;
        RegisteredBuffer block = memory.allocate(BYTES, Device.Access.LOCAL_WRITE);
        if (block == null) {
            throw memory.shortage(BYTES);
        }
        buffers = block;
        completions = port.device().createCompletionQueue(2 * DEPTH);
        queue = port.device().createDatagramQueue(port.info().number(), port.pkeyIndex(), completions, DEPTH);
        postReceives();
    }

    private void postReceives() {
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
    public void request(ConnectableEndpoint path) {
        send(ConnectMessage.REQUEST, path);
    }

    @Override
    public int poll() {
        int count = completions.poll();
        for (int at = 0; at < count; at++) {
            long index = completions.id(at);
            broken |= completions.status(at) != CompletionQueue.SUCCESS;
            if (index >= DEPTH) {
                completed = Math.min(sent, completed + 1);
            } else if (completions.status(at) == CompletionQueue.SUCCESS) {
                int length = Math.max(0, completions.length(at) - DatagramQueue.HEADER);
                byte[] received = RawMemory.ALL
                        .asSlice(address(index) + DatagramQueue.HEADER, length)
                        .toArray(JAVA_BYTE);
                queue.addReceive(index, address(index), BLOCK_SIZE, buffers.localKey);
                queue.commitReceives();
                ConnectMessage message = ConnectMessage.decode(received, peers);
                ConnectableEndpoint path = message == null ? null : message.pathIn(paths);
                if (message != null && path != null) {
                    answer(message, path);
                }
            }
        }
        if (broken && count == 0) {
            broken = false;
            completed = sent;
            queue.reset();
            postReceives();
        }
        return count;
    }

    private void answer(ConnectMessage message, ConnectableEndpoint path) {
        try {
            if (!path.isJoined() && path.wiring().join(message.numbers())) {
                path.onJoined(message.creditBuffer(), message.key());
            }
            if (!path.isJoined()) {
                send(ConnectMessage.REQUEST, path);
            } else if (message.kind() == ConnectMessage.REQUEST) {
                send(ConnectMessage.REPLY, path);
            } else {
                path.onPeerReady();
            }
        } catch (VerbsException e) {
            path.lose(e);
        }
    }

    /** With no buffer free the datagram counts as lost. */
    private void send(byte kind, ConnectableEndpoint path) {
        if (sent - completed == DEPTH) {
            return;
        }
        Long route = routes.get(path);
        if (route == null) {
            route = queue.resolve(resolver.route(path.portPair()));
            routes.put(path, route);
        }
        byte[] message =
                ConnectMessage.encode(kind, peers.self(), path, 0, path.wiring().numbers());
        long index = DEPTH + sent % DEPTH;
        MemorySegment.copy(message, 0, RawMemory.ALL, JAVA_BYTE, address(index), message.length);
        queue.send(
                index,
                address(index),
                message.length,
                buffers.localKey,
                route,
                path.portPair().remote().datagramQueue());
        sent++;
    }

    private long address(long index) {
        return buffers.address + index * RegisteredAllocator.stride(BLOCK_SIZE);
    }
}
