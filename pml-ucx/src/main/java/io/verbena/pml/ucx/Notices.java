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
 * Lets a process of another job, which finalizes when it likes, be told from one that has died. Whoever connects says
 * hello, so that the other connects back and watches too; and both say goodbye as they finalize.
 */
final class Notices {
    private static final long HELLO = Tags.NOTICE;
    private static final long GOODBYE = Tags.NOTICE | 1;
    private static final int NAME_BYTES = 2 * Long.BYTES;

    private final ProcessContext process;
    private final long worker;
    private final Options options = new Options();
    private final Match match = new Match();
    /** A job id and a rank. */
    private final MemorySegment ownName;

    private final Set<Peer> callers = new HashSet<>();
    private final Set<Peer> departed = new HashSet<>();
    private final MemorySegment name = Arena.global().allocate(JAVA_LONG, 2);
    private long receive;

    Notices(ProcessContext process, long worker) {
        this.process = process;
        this.worker = worker;
        ownName = Arena.global()
                .allocateFrom(
                        JAVA_LONG, process.self().job().id(), process.self().rank());
    }

    void sayHello(Connection to) {
        say(to, HELLO);
    }

    void sayGoodbye(Connection to) {
        say(to, GOODBYE);
    }

    private void say(Connection to, long notice) {
        long request = Ucp.send(
                to.endpoint,
                ownName.address(),
                NAME_BYTES,
                notice,
                options.reset().address(),
                false);
        if (request > 0) {
            Ucp.free(request);
        }
    }

    boolean hasSaidGoodbye(Peer peer) {
        read();
        return departed.contains(peer);
    }

    /** The peers that have said hello since the last call, and are still there. */
    List<Peer> takeCallers() {
        read();
        if (callers.isEmpty()) {
            return List.of();
        }
        callers.removeAll(departed);
        List<Peer> taken = List.copyOf(callers);
        callers.clear();
        return taken;
    }

    private void read() {
        while (receive != 0 || startReceive(HELLO) || startReceive(GOODBYE)) {
            if (Ucp.testReceive(receive, match.address()) == Ucp.IN_PROGRESS) {
                return;
            }
            Ucp.free(receive);
            receive = 0;
            Peer peer = process.peers().find(name.get(JAVA_LONG, 0), (int) name.get(JAVA_LONG, Long.BYTES));
            if (peer != null) {
                (match.ucxTag() == HELLO ? callers : departed).add(peer);
            }
        }
    }

    /** Asks by the whole tag, since a wildcard would have UCX search every unexpected message. */
    private boolean startReceive(long notice) {
        long message = Ucp.probe(worker, notice, -1, true, match.address());
        if (message != 0) {
            receive = Math.max(
                    0,
                    Ucp.receiveMessage(
                            worker,
                            name.address(),
                            NAME_BYTES,
                            message,
                            options.reset().alwaysRequest().address()));
        }
        return receive != 0;
    }
}
