package io.verbena.pml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.spi.job.Peer;
import io.verbena.spi.job.ProcessContext;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Lets a process of another job, which finalizes when it likes, be told from one that has died. Whoever connects sends
 * CONNECT, so that the other connects back and watches too; and both send DISCONNECT as they finalize.
 */
final class UcxControlMessages {
    private static final long CONNECT = UcxTag.CONTROL;
    private static final long DISCONNECT = UcxTag.CONTROL | 1;
    private static final int NAME_BYTES = 2 * Long.BYTES;

    private final ProcessContext process;
    private final long worker;
    private final UcpRequestParam param = new UcpRequestParam();
    private final UcpTagRecvInfo info = new UcpTagRecvInfo();
    /** A job id and a rank. */
    private final MemorySegment ownName;

    private final Set<Peer> connected = new HashSet<>();
    private final Set<Peer> disconnected = new HashSet<>();
    private final MemorySegment name = Arena.global().allocate(JAVA_LONG, 2);
    private long receive;

    UcxControlMessages(ProcessContext process, long worker) {
        this.process = process;
        this.worker = worker;
        ownName = Arena.global()
                .allocateFrom(
                        JAVA_LONG, process.self().job().id(), process.self().rank());
    }

    void sendConnect(UcxEndpoint to) {
        send(to, CONNECT);
    }

    void sendDisconnect(UcxEndpoint to) {
        send(to, DISCONNECT);
    }

    private void send(UcxEndpoint to, long tag) {
        long request = Ucp.send(
                to.handle, ownName.address(), NAME_BYTES, tag, param.reset().address(), false);
        if (request > 0) {
            Ucp.free(request);
        }
    }

    boolean hasDisconnected(Peer peer) {
        read();
        return disconnected.contains(peer);
    }

    /** The peers that have sent CONNECT since the last call, and are still there. */
    List<Peer> takeConnected() {
        read();
        if (connected.isEmpty()) {
            return List.of();
        }
        connected.removeAll(disconnected);
        List<Peer> taken = List.copyOf(connected);
        connected.clear();
        return taken;
    }

    private void read() {
        while (receive != 0 || startReceive(CONNECT) || startReceive(DISCONNECT)) {
            if (Ucp.testReceive(receive, info.address()) == Ucp.IN_PROGRESS) {
                return;
            }
            Ucp.free(receive);
            receive = 0;
            Peer peer = process.peers().find(name.get(JAVA_LONG, 0), (int) name.get(JAVA_LONG, Long.BYTES));
            if (peer != null) {
                (info.ucxTag() == CONNECT ? connected : disconnected).add(peer);
            }
        }
    }

    /** Asks by the whole tag, since a wildcard would have UCX search every unexpected message. */
    private boolean startReceive(long tag) {
        long message = Ucp.probe(worker, tag, -1, true, info.address());
        if (message != 0) {
            receive = Math.max(
                    0,
                    Ucp.receiveMessage(
                            worker,
                            name.address(),
                            NAME_BYTES,
                            message,
                            param.reset().alwaysRequest().address()));
        }
        return receive != 0;
    }
}
