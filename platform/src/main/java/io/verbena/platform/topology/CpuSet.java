package io.verbena.platform.topology;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable set of CPU numbers, written as the kernel writes them: {@code 0-3,8}. */
public final class CpuSet {
    /** No CPU has a number this high. Linux itself stops at 8,192. */
    public static final int LIMIT = 65_536;

    public static final CpuSet EMPTY = new CpuSet(new BitSet());

    private final BitSet bits;

    private CpuSet(BitSet bits) {
        this.bits = bits;
    }

    public static CpuSet of(int... cpus) {
        BitSet bits = new BitSet();
        for (int cpu : cpus) {
            bits.set(cpu);
        }
        return new CpuSet(bits);
    }

    /**
     * Reads a list of numbers and ranges.
     *
     * @throws IllegalArgumentException if the text is no such list
     */
    public static CpuSet parse(String list) {
        BitSet bits = new BitSet();
        for (int cpu : parseInOrder(list)) {
            bits.set(cpu);
        }
        return new CpuSet(bits);
    }

    /** Like {@link #parse}, but keeps the order and the repeats. */
    public static List<Integer> parseInOrder(String list) {
        List<Integer> cpus = new ArrayList<>();
        if (list.isBlank()) {
            return cpus;
        }
        for (String range : list.split(",", -1)) {
            int dash = range.indexOf('-');
            int first = Integer.parseInt((dash < 0 ? range : range.substring(0, dash)).strip());
            int last = dash < 0
                    ? first
                    : Integer.parseInt(range.substring(dash + 1).strip());
            if (last < first || last >= LIMIT || cpus.size() + last - first >= LIMIT) {
                throw new IllegalArgumentException("not a range of CPUs: " + range);
            }
            for (int cpu = first; cpu <= last; cpu++) {
                cpus.add(cpu);
            }
        }
        return cpus;
    }

    public int size() {
        return bits.cardinality();
    }

    public boolean isEmpty() {
        return bits.isEmpty();
    }

    /** The lowest number, or -1 if the set is empty. */
    public int first() {
        return bits.nextSetBit(0);
    }

    /** The numbers in ascending order. */
    public int[] toArray() {
        int[] cpus = new int[size()];
        int count = 0;
        for (int cpu = first(); cpu >= 0; cpu = bits.nextSetBit(cpu + 1)) {
            cpus[count++] = cpu;
        }
        return cpus;
    }

    public boolean contains(int cpu) {
        return bits.get(cpu);
    }

    public boolean containsAll(CpuSet other) {
        return other.without(this).isEmpty();
    }

    public boolean intersects(CpuSet other) {
        return bits.intersects(other.bits);
    }

    public CpuSet intersection(CpuSet other) {
        BitSet result = (BitSet) bits.clone();
        result.and(other.bits);
        return new CpuSet(result);
    }

    public CpuSet union(CpuSet other) {
        BitSet result = (BitSet) bits.clone();
        result.or(other.bits);
        return new CpuSet(result);
    }

    public CpuSet without(CpuSet other) {
        BitSet result = (BitSet) bits.clone();
        result.andNot(other.bits);
        return new CpuSet(result);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CpuSet set && bits.equals(set.bits);
    }

    @Override
    public int hashCode() {
        return bits.hashCode();
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        int start = first();
        while (start >= 0) {
            int end = bits.nextClearBit(start);
            text.append(text.isEmpty() ? "" : ",").append(start);
            if (end - start > 1) {
                text.append('-').append(end - 1);
            }
            start = bits.nextSetBit(end);
        }
        return text.toString();
    }
}
