package io.verbena.runtime.agreement;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What some members contribute to an agreement, together. Merging one twice does no harm. Members are named by index. */
public final class Ballot {
    /** The AND of the flags of each side of an intercommunicator; an intracommunicator has only the first. */
    public final int[] flags = {-1, -1};

    /** The members that any of them knew to be lost. */
    public final BitSet lost = new BitSet();

    /** The losses that all of them had acknowledged. */
    public final BitSet acknowledged = new BitSet();

    /** For a shrink, the context that each has reserved. */
    public final Map<Integer, Integer> contexts = new HashMap<>();

    /** The first agreement that one of them had yet to decide. Nobody will ask for an earlier one again. */
    long oldestOpen;

    /** One that changes nothing but the acknowledged losses. */
    public Ballot() {}

    void merge(Ballot other) {
        flags[0] &= other.flags[0];
        flags[1] &= other.flags[1];
        lost.or(other.lost);
        acknowledged.and(other.acknowledged);
        contexts.putAll(other.contexts);
        oldestOpen = Math.min(oldestOpen, other.oldestOpen);
    }

    /** Whether a loss is news to some member. */
    public boolean hasUnacknowledgedLoss() {
        return !lost.stream().allMatch(acknowledged::get);
    }

    void write(DataOutputStream out) throws IOException {
        out.writeInt(flags[0]);
        out.writeInt(flags[1]);
        out.writeLong(oldestOpen);
        for (BitSet members : List.of(lost, acknowledged)) {
            out.writeInt(members.cardinality());
            for (int member : members.stream().toArray()) {
                out.writeInt(member);
            }
        }
        for (Map.Entry<Integer, Integer> entry : contexts.entrySet()) {
            out.writeInt(entry.getKey());
            out.writeInt(entry.getValue());
        }
    }

    static Ballot read(ByteBuffer in) {
        Ballot ballot = new Ballot();
        ballot.flags[0] = in.getInt();
        ballot.flags[1] = in.getInt();
        ballot.oldestOpen = in.getLong();
        for (BitSet members : List.of(ballot.lost, ballot.acknowledged)) {
            for (int left = in.getInt(); left > 0; left--) {
                members.set(in.getInt());
            }
        }
        while (in.hasRemaining()) {
            ballot.contexts.put(in.getInt(), in.getInt());
        }
        return ballot;
    }
}
