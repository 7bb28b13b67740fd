package io.verbena.runtime.diagnosis;

import io.verbena.platform.report.RankState;
import io.verbena.platform.report.RankState.Line;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.comm.CommGroup;
import io.verbena.runtime.comm.Communicators;
import io.verbena.runtime.instance.Instance;
import io.verbena.runtime.value.ValueMessages;
import io.verbena.spi.job.Peer;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Purpose;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts operations and messages into the application's terms. Use with the progress token held. */
final class WaitDescriptions {
    private static final int NO_TAG = Integer.MIN_VALUE;
    private static final String MESSAGE = "message";
    private static final int MOST_UNMATCHED_LINES = 8;

    private final Instance instance;
    private final Communicators communicators;

    private record Kind(CommCore comm, String what, int source, int tag) {}

    private record Heap(long messages, long bytes) {
        Heap plus(Heap more) {
            return new Heap(messages + more.messages, bytes + more.bytes);
        }
    }

    WaitDescriptions(Instance instance, Communicators communicators) {
        this.instance = instance;
        this.communicators = communicators;
    }

    void addWait(Purpose purpose, List<Line> lines) {
        Line line = describe("  waiting for ", purpose);
        if (line != null) {
            lines.add(line);
        }
    }

    /** Null for an operation that is not the application's, or whose communicator has been freed. */
    @Nullable
    Line describe(String lead, Purpose purpose) {
        CommCore comm = communicatorOf(purpose);
        if (comm == null) {
            return null;
        }
        if (purpose.context() == comm.context(CommCore.COLLECTIVE_VALUES)) {
            String what =
                    purpose.kind() == Purpose.Kind.SEND ? "a collective's send to " : "a collective's value from ";
            return line(lead + what, comm, purpose.rank(), NO_TAG, "");
        }
        if (purpose.context() == comm.context(CommCore.VALUES) && purpose.kind() == Purpose.Kind.RECEIVE) {
            return line(lead + "a value from ", comm, purpose.rank(), purpose.tag(), "");
        }
        return switch (purpose.kind()) {
            case SEND -> line(lead + "a send to ", comm, purpose.rank(), purpose.tag(), "");
            case RECEIVE -> line(lead + "a message from ", comm, purpose.rank(), purpose.tag(), "");
            case PARTITIONED_SEND -> line(lead + "a partitioned send to ", comm, purpose.rank(), purpose.tag(), "");
            case PARTITIONED_RECEIVE -> line(lead + "partitions from ", comm, purpose.rank(), purpose.tag(), "");
            case UNREADY_PARTITIONS ->
                line(
                        lead + "a partitioned send to ",
                        comm,
                        purpose.rank(),
                        purpose.tag(),
                        ", not all of whose partitions have been marked ready");
            default -> Line.of(lead + "collective call " + purpose.tag() + " on " + comm);
        };
    }

    /** Null unless it is known whom the operation needs. */
    RankState.@Nullable Wait blocker(Purpose purpose) {
        CommCore comm = communicatorOf(purpose);
        if (comm == null || purpose.kind() == Purpose.Kind.UNREADY_PARTITIONS) {
            return null;
        }
        if (purpose.kind() == Purpose.Kind.COLLECTIVE) {
            return new RankState.InCollective(keyOf(comm), purpose.tag());
        }
        int peer = worldRank(comm, purpose.rank());
        return peer == RankState.NO_PEER ? null : new RankState.ForPeer(peer);
    }

    /** The first member, and the context that it chose, tell a communicator from all others. */
    String keyOf(CommCore comm) {
        CommGroup first = comm.isInter() && !comm.isFirstSide() ? comm.remote() : comm.local();
        Peer leader = instance.context().peers().get(first.group().peerId(0));
        return leader.job().id() + "." + leader.rank() + "." + first.contextOf(0);
    }

    /** The application's messages that have arrived and that no receive has matched. */
    List<Line> unmatched() {
        Map<Kind, Heap> heaps = new LinkedHashMap<>();
        boolean complete = instance.pml().listUnmatched((message, context) -> add(heaps, context, message));
        if (!complete) {
            for (CommCore comm : communicators.all()) {
                probeEachSender(comm, CommCore.POINT_TO_POINT, heaps);
                probeEachSender(comm, CommCore.VALUES, heaps);
            }
        }
        List<Line> lines = new ArrayList<>();
        heaps.entrySet().stream().limit(MOST_UNMATCHED_LINES).forEach(entry -> {
            Kind kind = entry.getKey();
            Heap heap = entry.getValue();
            lines.add(line(
                    "unmatched: "
                            + (heap.messages() == 1 ? "a " + kind.what() : heap.messages() + " " + kind.what() + "s")
                            + " from ",
                    kind.comm(),
                    kind.source(),
                    kind.tag(),
                    (kind.what().equals(MESSAGE) ? ", " + heap.bytes() + " bytes" : "")
                            + (complete ? "" : ", and perhaps later ones")));
        });
        if (heaps.size() > MOST_UNMATCHED_LINES) {
            lines.add(Line.of("unmatched: messages of " + (heaps.size() - MOST_UNMATCHED_LINES) + " more kinds"));
        }
        return lines;
    }

    private void probeEachSender(CommCore comm, int stream, Map<Kind, Heap> heaps) {
        int context = comm.context(stream);
        if (instance.pml().probe(context, Pml.ANY, Pml.ANY) == null) {
            return;
        }
        for (int source = 0; source < comm.remote().group().size(); source++) {
            Envelope first = instance.pml().probe(context, source, Pml.ANY);
            if (first != null) {
                add(heaps, context, first);
            }
        }
    }

    private void add(Map<Kind, Heap> heaps, int context, Envelope message) {
        CommCore comm = communicators.owning(context);
        if (comm == null) {
            return;
        }
        boolean isValue = context == comm.context(CommCore.VALUES) && message.tag() <= ValueMessages.MAX_TAG;
        if (isValue || context == comm.context(CommCore.POINT_TO_POINT)) {
            Kind kind = new Kind(comm, isValue ? "value" : MESSAGE, message.source(), message.tag());
            heaps.merge(kind, new Heap(1, message.bytes()), Heap::plus);
        }
    }

    private @Nullable CommCore communicatorOf(Purpose purpose) {
        return purpose.kind() == Purpose.Kind.UNKNOWN ? null : communicators.owning(purpose.context());
    }

    private Line line(String before, CommCore comm, int rank, int tag, String after) {
        String rest = (tag == NO_TAG ? "" : tag == Pml.ANY ? ", any tag" : ", tag " + tag) + ", on " + comm + after;
        if (rank == CommCore.PROC_NULL) {
            return Line.of(before + "PROC_NULL" + rest);
        }
        int peer = worldRank(comm, rank);
        if (peer == RankState.NO_PEER) {
            return Line.of(
                    before + (rank == Pml.ANY ? "any rank" : comm.peer(rank).toString()) + rest);
        }
        return new Line(before, peer, (peer == rank ? "" : " (there called " + rank + ")") + rest);
    }

    private int worldRank(CommCore comm, int rank) {
        int id = rank < 0 ? RankState.NO_PEER : comm.peer(rank).id();
        return id < instance.context().peers().ownJob().size() ? id : RankState.NO_PEER;
    }
}
