package io.verbena.runtime.coll;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.runtime.buffer.Access;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** One call on every rank, and its serial answer. */
final class Scenario {
    private static final Set<Collective> ROOTED = EnumSet.of(
            Collective.BCAST,
            Collective.GATHER,
            Collective.GATHERV,
            Collective.SCATTER,
            Collective.SCATTERV,
            Collective.REDUCE);
    private static final Set<Collective> REDUCING = EnumSet.of(
            Collective.REDUCE,
            Collective.ALLREDUCE,
            Collective.SCAN,
            Collective.EXSCAN,
            Collective.REDUCE_SCATTER,
            Collective.REDUCE_SCATTER_BLOCK);
    private static final Set<Collective> VARYING = EnumSet.of(
            Collective.GATHERV,
            Collective.SCATTERV,
            Collective.ALLGATHERV,
            Collective.ALLTOALLV,
            Collective.REDUCE_SCATTER);

    private final Collective kind;
    private final int size;
    private final int count;
    private final int root;
    private final boolean inPlace;
    private final boolean derived;
    private final Arithmetic op;
    private final Map<Sheet, Sheet> expectations = new LinkedHashMap<>();
    private int arrived;
    private boolean leftEarly;

    Scenario(Collective kind, int size, int count, int root, boolean inPlace, boolean derived, Arithmetic op) {
        this.kind = kind;
        this.size = size;
        this.count = count;
        this.root = root;
        this.inPlace = inPlace;
        this.derived = derived;
        this.op = op;
    }

    /** A plain call with root 0. */
    static Scenario of(Collective kind, int size, int count) {
        return new Scenario(kind, size, count, 0, false, false, Arithmetic.SUM);
    }

    /** Every root, in place and not, dense and derived, and for reductions commutative and not. */
    static List<Scenario> all(Collective kind, int size, int... counts) {
        List<Scenario> all = new ArrayList<>();
        for (int count : counts) {
            for (int root = 0; root < (ROOTED.contains(kind) ? size : 1); root++) {
                for (int bits = 0; bits < (REDUCING.contains(kind) ? 8 : 4); bits++) {
                    all.add(new Scenario(
                            kind,
                            size,
                            count,
                            root,
                            (bits & 1) != 0,
                            (bits & 2) != 0,
                            bits < 4 ? Arithmetic.SUM : Arithmetic.COMPOSE));
                }
            }
        }
        return all;
    }

    Call start(Collectives collectives, int rank) {
        Call call = collectives.newCall(kind);
        call.setRoot(root);
        arrived++;
        switch (kind) {
            case BARRIER -> call.whenDone(_ -> leftEarly |= arrived < size);
            case BCAST -> bcast(call, rank);
            case GATHER, GATHERV -> gather(call, rank, rank == root);
            case ALLGATHER, ALLGATHERV -> gather(call, rank, true);
            case SCATTER, SCATTERV -> scatter(call, rank);
            case ALLTOALL, ALLTOALLV -> alltoall(call, rank);
            case REDUCE -> reduce(call, rank, rank == root ? size : 0);
            case ALLREDUCE -> reduce(call, rank, size);
            case SCAN -> reduce(call, rank, rank + 1);
            case EXSCAN -> reduce(call, rank, rank);
            default -> reduceScatter(call, rank);
        }
        return collectives.start(call);
    }

    private void bcast(Call call, int rank) {
        Sheet data = sheet(rank, count);
        if (rank == root) {
            data.fill(0, values(root, 0));
        }
        use(call.receive(), data).fill(0, values(root, 0));
    }

    private void gather(Call call, int rank, boolean receives) {
        if (receives) {
            Sheet all = blocks(rank, 0);
            if (inPlace) {
                all.fill(rank, values(rank, 0));
                call.sendFromBlock(rank);
            }
            Sheet expected = use(call.receive(), all);
            IntStream.range(0, size).forEach(from -> expected.fill(from, values(from, 0)));
        }
        if (!receives || !inPlace) {
            Sheet own = sheet(rank + 1, countOf(rank, 0));
            own.fill(0, values(rank, 0));
            use(call.send(), own);
        }
    }

    private void scatter(Call call, int rank) {
        if (rank == root) {
            Sheet all = blocks(rank, 0);
            IntStream.range(0, size).forEach(to -> all.fill(to, values(root, to)));
            use(call.send(), all);
        }
        if (rank == root && inPlace) {
            call.receiveInBlock(rank);
        } else {
            use(call.receive(), sheet(rank + 1, countOf(rank, 0))).fill(0, values(root, rank));
        }
    }

    private void alltoall(Call call, int rank) {
        Sheet out = blocks(rank, rank);
        IntStream.range(0, size).forEach(to -> out.fill(to, values(rank, to)));
        use(call.send(), out);
        Sheet expected = use(call.receive(), inPlace ? out : blocks(rank + 1, rank));
        IntStream.range(0, size).forEach(from -> expected.fill(from, values(from, rank)));
    }

    /** This rank is to get the reduction of the first {@code ranks}. */
    private void reduce(Call call, int rank, int ranks) {
        Sheet in = sheet(0, count);
        call.schedule().setReduction(op, in.type);
        in.fill(0, values(rank, 0));
        if (inPlace && ranks > 0) {
            call.sendFromBlock(0);
        } else {
            use(call.send(), in);
        }
        if (ranks > 0) {
            use(call.receive(), inPlace ? in : sheet(0, count)).fill(0, sums(ranks, 0));
        }
    }

    private void reduceScatter(Call call, int rank) {
        Sheet in = new Sheet(counts(0), derived, false);
        call.schedule().setReduction(op, in.type);
        IntStream.range(0, size).forEach(to -> in.fill(to, values(rank, to)));
        Sheet unchanged = use(call.send(), in);
        Sheet out = sheet(0, countOf(rank, 0));
        if (inPlace) {
            call.receive().even(in.cells, Access.WRITE, 1, countOf(rank, 0), in.type);
            unchanged.fillFromStart(countOf(rank, 0), sums(size, rank));
        } else {
            use(call.receive(), out).fill(0, sums(size, rank));
        }
    }

    /** Describes a sheet, and returns what it is to hold at the end, which so far is what it holds now. */
    private Sheet use(Operand operand, Sheet sheet) {
        sheet.describe(operand, Access.READ_WRITE);
        return expectations.computeIfAbsent(sheet, Sheet::copy);
    }

    /** Types differ between ranks and between the two sides, as they may. */
    private Sheet sheet(int turn, int elements) {
        return new Sheet(new int[] {elements}, derived && turn % 2 == 0, false);
    }

    private Sheet blocks(int turn, int partner) {
        return new Sheet(counts(partner), derived && turn % 2 == 0, VARYING.contains(kind) && turn % 3 != 1);
    }

    private int[] counts(int partner) {
        return IntStream.range(0, size).map(rank -> countOf(rank, partner)).toArray();
    }

    private int countOf(int rank, int partner) {
        return VARYING.contains(kind) ? count * ((rank + partner + 1) % 3) : count;
    }

    private IntToLongFunction values(int from, int to) {
        long seed = Objects.hash(kind.name(), count, root, inPlace, derived) * 1009L + from * 31L + to;
        return i -> new SplittableRandom(seed << 20 | i).nextLong();
    }

    private IntToLongFunction sums(int ranks, int to) {
        return i -> {
            long sum = values(0, to).applyAsLong(i);
            for (int rank = 1; rank < ranks; rank++) {
                sum = op.apply(sum, values(rank, to).applyAsLong(i));
            }
            return sum;
        };
    }

    void verify() {
        assertThat(leftEarly).as("a rank left the barrier before all had come").isFalse();
        expectations.forEach((sheet, expected) -> {
            if (!Arrays.equals(sheet.cells, expected.cells)) {
                throw new AssertionError(kind + " on " + size + " ranks is wrong in cell "
                        + Arrays.mismatch(sheet.cells, expected.cells) + ": count " + count + ", root " + root
                        + ", in place " + inPlace + ", derived " + derived + ", " + op);
            }
        });
    }
}
