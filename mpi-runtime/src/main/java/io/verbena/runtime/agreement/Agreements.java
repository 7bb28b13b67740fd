package io.verbena.runtime.agreement;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One member's part in the agreements of a group: the early returning agreement (ERA) of Herault, Bouteiller, Bosilca, Gamell,
 * Teranishi, Parashar and Dongarra, "Practical Scalable Consensus for Pseudo-Synchronous Distributed Systems", SC15.
 *
 * <p>Ballots are merged up a binary tree, whose root decides, and the decision comes down again: twice the logarithm of the
 * size in steps. A member's parent is its nearest living ancestor or, with none, the first living member. Whoever loses its
 * parent sends its ballot to the new one, and a new root first asks its children whether the old one had decided. A member
 * returns as soon as it knows the decision, and so must keep it for those who ask later.
 *
 * <p>It needs every loss to be reported in the end, and no member to be reported that goes on.
 */
public final class Agreements {
    private static final byte UP = 0;
    private static final byte DOWN = 1;
    private static final byte ASK = 2;
    private static final int NONE = -1;

    /** Carries bytes to the {@link #receive} of another member, in any order, but not during the call. */
    public interface Network {
        void send(int to, byte[] message);
    }

    private final int size;
    private final int own;
    private final Network network;
    private final BitSet lost = new BitSet();
    private final TreeMap<Long, Round> rounds = new TreeMap<>();
    private long started;
    private long forgotten;

    private static final class Round {
        final long number;
        final Set<Integer> heard = new HashSet<>();
        final Set<Integer> askers = new HashSet<>();
        final Set<Integer> asked = new HashSet<>();

        @Nullable
        Ballot ballot;

        /** Null until this member has started it. */
        @Nullable
        Consumer<Ballot> listener;

        int sentTo = NONE;
        boolean decided;

        Round(long number) {
            this.number = number;
        }

        void merge(Ballot more) {
            if (ballot == null) {
                ballot = more;
            } else {
                ballot.merge(more);
            }
        }
    }

    public Agreements(int size, int own, Network network) {
        this.size = size;
        this.own = own;
        this.network = network;
    }

    /** How many it remembers. */
    int held() {
        return rounds.size();
    }

    /** Starts the next, which all members do in one order. The listener may run during the call, and must not change the decision. */
    public void start(Ballot ballot, Consumer<Ballot> listener) {
        Round round = rounds.computeIfAbsent(started++, Round::new);
        ballot.oldestOpen = rounds.values().stream()
                .filter(other -> !other.decided)
                .findFirst()
                .orElseThrow()
                .number;
        round.merge(ballot);
        round.listener = listener;

        advance(round);
    }

    public void lose(int member) {
        if (!lost.get(member)) {
            lost.set(member);
            List.copyOf(rounds.values()).forEach(this::advance);
        }
    }

    public void receive(int from, ByteBuffer message) {
        byte kind = message.get();
        long number = message.getLong();
        // A new root may already have been told that we know of no decision.
        if (lost.get(from) || number < forgotten) {
            return;
        }
        Round round = rounds.computeIfAbsent(number, Round::new);
        if (round.decided) {
            if (kind != DOWN) {
                send(from, DOWN, round);
            }
        } else if (kind == DOWN) {
            round.ballot = Ballot.read(message);
            round.askers.remove(from);
            decide(round);
        } else if (kind == ASK) {
            round.askers.add(from);
        } else {
            round.merge(Ballot.read(message));
            round.heard.add(from);
            advance(round);
        }
    }

    private void advance(Round round) {
        int parent = parent();
        if (round.listener == null || round.decided || (parent != NONE && parent == round.sentTo)) {
            return;
        }
        // A ballot that has gone up once has all the children's.
        if ((parent == NONE || round.sentTo == NONE) && !hasHeardFromChildren(round, parent == NONE)) {
            return;
        }
        Objects.requireNonNull(round.ballot).lost.or(lost);
        if (parent == NONE) {
            decide(round);
        } else {
            round.sentTo = parent;
            send(parent, UP, round);
        }
    }

    private boolean hasHeardFromChildren(Round round, boolean root) {
        List<Integer> missing = new ArrayList<>();
        addNearestLiving(2 * own + 1, missing);
        addNearestLiving(2 * own + 2, missing);
        if (root) {
            addNearestLiving(0, missing);
        }
        missing.removeIf(child -> child == own || round.heard.contains(child));
        for (int child : missing) {
            if (root && own > 0 && round.asked.add(child)) {
                send(child, ASK, round);
            }
        }
        return missing.isEmpty();
    }

    private void addNearestLiving(int member, List<Integer> found) {
        if (member < size && lost.get(member)) {
            addNearestLiving(2 * member + 1, found);
            addNearestLiving(2 * member + 2, found);
        } else if (member < size) {
            found.add(member);
        }
    }

    private int parent() {
        for (int ancestor = own; ancestor > 0; ) {
            ancestor = (ancestor - 1) / 2;
            if (!lost.get(ancestor)) {
                return ancestor;
            }
        }
        int first = lost.nextClearBit(0);
        return first < own ? first : NONE;
    }

    private void decide(Round round) {
        Ballot decision = Objects.requireNonNull(round.ballot);
        round.decided = true;

        round.askers.addAll(round.heard);
        for (int member : round.askers) {
            if (!lost.get(member)) {
                send(member, DOWN, round);
            }
        }
        forgotten = Math.max(forgotten, decision.oldestOpen);
        rounds.headMap(forgotten).clear();
        Consumer<Ballot> listener = Objects.requireNonNull(round.listener);
        round.listener = null;
        listener.accept(decision);
    }

    private void send(int to, byte kind, Round round) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(kind);
            out.writeLong(round.number);
            if (kind != ASK) {
                Objects.requireNonNull(round.ballot).write(out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        network.send(to, bytes.toByteArray());
    }
}
