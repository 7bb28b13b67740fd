package io.verbena.runtime.comm;

import io.verbena.runtime.agreement.Agreements;
import io.verbena.runtime.agreement.Ballot;
import io.verbena.spi.job.Peer;
import io.verbena.spi.job.PeerTable;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.SequencedSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries the messages of every communicator's {@link Agreements}. They must be answered whatever the application is doing,
 * even after a revocation or a free, so they go on a context of their own, which COMM_SELF has to spare. A message's source is
 * the sender's index, and it starts with the receiver's block of contexts.
 */
final class AgreementService {
    /** {@link Letters} have the same context, and another tag. */
    private static final int TAG = 1;

    /** Freed communicators whose last decision is kept. */
    private static final int MOST_FREED = 256;

    private final Pml pml;
    private final PeerTable peers;
    private final Communicators communicators;
    private final int context;
    private final Map<Integer, Party> parties = new HashMap<>();
    private final SequencedSet<Integer> freed = new LinkedHashSet<>();

    /** For each block that is reserved for a communicator which the others may have made already, what they have sent. */
    private final Map<Integer, List<Letter>> early = new HashMap<>();

    private final Queue<Letter> arrived = new ArrayDeque<>();
    private int open;

    private record Letter(int from, ByteBuffer bytes) {}

    /** The members of a communicator as one row, in which the first side of an intercommunicator comes first. */
    final class Party implements Agreements.Network {
        final CommGroup first;
        final @Nullable CommGroup second;
        final int own;
        final Agreements agreements;

        Party(CommCore comm) {
            boolean ownFirst = !comm.isInter() || comm.isFirstSide();
            first = ownFirst ? comm.local() : comm.remote();
            second = !comm.isInter() ? null : ownFirst ? comm.remote() : comm.local();
            own = (ownFirst ? 0 : first.group().size()) + comm.rank();
            agreements = new Agreements(
                    first.group().size() + (second == null ? 0 : second.group().size()), own, this);
        }

        /** Or -1. */
        int indexOf(int peerId) {
            return first.group().contains(peerId)
                    ? first.group().rankOf(peerId)
                    : second != null && second.group().contains(peerId)
                            ? first.group().size() + second.group().rankOf(peerId)
                            : -1;
        }

        private CommGroup sideOf(int index) {
            return index < first.group().size() ? first : Objects.requireNonNull(second);
        }

        private int rankOf(int index) {
            return index < first.group().size() ? index : index - first.group().size();
        }

        Peer peer(int index) {
            return peers.get(sideOf(index).group().peerId(rankOf(index)));
        }

        void lose(int peerId) {
            if (indexOf(peerId) >= 0) {
                agreements.lose(indexOf(peerId));
            }
        }

        @Override
        public void send(int to, byte[] message) {
            byte[] bytes = ByteBuffer.allocate(Integer.BYTES + message.length)
                    .putInt(sideOf(to).contextOf(rankOf(to)))
                    .put(message)
                    .array();
            pml.send(peer(to), context, own, TAG, Payload.of(MemorySegment.ofArray(bytes)), false)
                    .release();
        }
    }

    AgreementService(Communicators communicators) {
        this.communicators = communicators;
        pml = communicators.instance.pml();
        peers = communicators.instance.context().peers();
        context = communicators.self().context(CommCore.SET_UP);
    }

    Party partyOf(CommCore comm) {
        Party party = parties.get(comm.context(0));
        if (party == null) {
            party = new Party(comm);
            parties.put(comm.context(0), party);
            comm.failed().forEach(party::lose);
        }
        return party;
    }

    void start(Party party, Ballot ballot, Consumer<Ballot> listener) {
        open++;
        party.agreements.start(ballot, decision -> {
            open--;
            listener.accept(decision);
        });
    }

    boolean isBusy() {
        return open > 0;
    }

    void onReserved(int block) {
        parties.remove(block);
        freed.remove(block);
        early.put(block, new ArrayList<>());
    }

    void onMade(int block) {
        arrived.addAll(Objects.requireNonNullElse(early.remove(block), List.of()));
    }

    void onReleased(int block) {
        early.remove(block);
        if (parties.containsKey(block) && freed.add(block) && freed.size() > MOST_FREED) {
            parties.remove(freed.removeFirst());
        }
    }

    void lose(Peer peer) {
        List.copyOf(parties.values()).forEach(party -> party.lose(peer.id()));
    }

    int poll() {
        int work = 0;
        for (Envelope found; (found = pml.claim(context, Pml.ANY, TAG)) != null; work++) {
            byte[] bytes = new byte[Math.toIntExact(found.bytes())];
            Operation receive = pml.receiveClaimed(found, Payload.of(MemorySegment.ofArray(bytes)));
            receive.whenDone(done -> {
                if (done.outcome() == Outcome.OK) {
                    arrived.add(new Letter(done.source(), ByteBuffer.wrap(bytes)));
                }
            });
            receive.release();
        }
        for (Letter letter; (letter = arrived.poll()) != null; work++) {
            deliver(letter);
        }
        return work;
    }

    private void deliver(Letter letter) {
        int block = letter.bytes.getInt(0);
        CommCore comm = communicators.owning(block);
        Party party = comm != null ? partyOf(comm) : parties.get(block);
        if (party != null) {
            party.agreements.receive(letter.from, letter.bytes.position(Integer.BYTES));
        } else if (early.containsKey(block)) {
            early.get(block).add(letter);
        }
    }
}
