package io.verbena.runtime;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.p2p.Requests;
import io.verbena.runtime.topo.CartTopology;
import io.verbena.runtime.topo.VirtualTopology;
import io.verbena.runtime.value.Arrival;
import io.verbena.runtime.value.CallNumbers;
import io.verbena.runtime.value.Parcel;
import io.verbena.runtime.value.ValueMessages;
import io.verbena.spi.progress.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of {@link Parcel}s on an intracommunicator, whose sizes no rank knows beforehand. Each travels as a message
 * of its own, so nothing is staged and no total is limited. A rank that has failed passes that on as its parcel, and takes
 * part as usual. Every parcel that is returned has travelled, and so is the caller's to keep. Call with the progress token held.
 */
@Hot(onFirstUse = true)
public final class ValueCollectives {
    /** Each posted receive holds a frame, so a call on many ranks takes them in turns. */
    private static final int MOST_POSTED = 32;

    /** A field, since the broadcasts of scalars and arrays are on the hot path. */
    public final ValueBroadcast broadcast;

    private final ValueMessages messages;
    private final Requests requests;
    private final @Nullable VirtualTopology topology;
    private final int rank;
    private final int size;
    private final CallNumbers numbers = new CallNumbers();
    private int call;

    /** A reduction of parcels. */
    public interface Combiner {
        /** May change either operand, and never throws. The ranks are those that the operands have come from. */
        Parcel combine(Parcel left, int leftRank, Parcel right, int rightRank);
    }

    ValueCollectives(CommCore comm, ValueMessages messages, CollectiveCalls calls, @Nullable VirtualTopology topology) {
        this.messages = messages;
        this.topology = topology;
        requests = messages.requests();
        rank = comm.rank();
        size = comm.size();
        broadcast = new ValueBroadcast(messages, calls, rank);
    }

    /** Returns every rank's parcel to the root, and none to the others. */
    public Parcel[] gather(Parcel own, int root) {
        begin(Collective.GATHER, root);
        return exchange(new Parcel[] {own}, new int[] {root}, ranks(0, 1, rank == root ? size : 0));
    }

    /** The root gives a parcel for each rank, and the others none. */
    public Parcel scatter(Parcel[] parts, int root) {
        begin(Collective.SCATTER, root);
        return exchange(parts, ranks(0, 1, parts.length), new int[] {root})[0];
    }

    /** Bruck's algorithm: each round passes on all that a rank has. */
    public Parcel[] allGather(Parcel own) {
        begin(Collective.ALLGATHER, 0);
        Parcel[] all = new Parcel[size];
        all[rank] = copy(own);
        for (int have = 1; have < size; have *= 2) {
            int count = Math.min(have, size - have);
            Parcel[] passed = new Parcel[count];
            for (int i = 0; i < count; i++) {
                passed[i] = all[(rank + i) % size];
            }
            Parcel[] got = exchange(passed, ranks(rank - have + size, 0, count), ranks(rank + have, 0, count));
            for (int i = 0; i < count; i++) {
                all[(rank + have + i) % size] = got[i];
            }
        }
        return all;
    }

    /** Each rank begins with itself, so that they do not all send to the same one. */
    public Parcel[] allToAll(Parcel[] parts) {
        begin(Collective.ALLTOALL, 0);
        int[] destinations = ranks(rank, 1, size);
        Parcel[] rotated = new Parcel[size];
        for (int i = 0; i < size; i++) {
            rotated[i] = parts[destinations[i]];
        }
        return exchange(rotated, destinations, ranks(0, 1, size));
    }

    /** The number of parts that {@link #neighborAllToAll} takes. */
    public int neighborCount() {
        return topology().destinations(rank).length;
    }

    /** A neighbour beyond the edge of a grid gives {@link Parcel#NULL}. */
    public Parcel[] neighborAllToAll(Parcel[] parts) {
        begin(Collective.NEIGHBOR_ALLTOALL, 0);
        int[] given = topology().destinations(rank);
        int[] destinations = new int[given.length];
        Parcel[] ordered = new Parcel[given.length];
        // Where both neighbours in a dimension are one rank, what is sent upward must meet its receive from below.
        int swap = topology instanceof CartTopology ? 1 : 0;
        for (int i = 0; i < given.length; i++) {
            destinations[i] = given[i ^ swap];
            ordered[i] = parts[i ^ swap];
        }
        return exchange(ordered, destinations, topology().sources(rank));
    }

    /**
     * Combines the parcels in the order of their ranks, by a binomial tree. Returns null to all but the root. */
    public @Nullable Parcel reduce(Parcel own, Combiner combiner, int root) {
        begin(Collective.REDUCE, root);
        Parcel sum = own;
        for (int step = 1; step < size && (rank & (step - 1)) == 0; step *= 2) {
            if ((rank & step) != 0) {
                shift(sum, rank - step, CommCore.PROC_NULL);
            } else if (rank + step < size) {
                Parcel higher = shift(Parcel.NULL, CommCore.PROC_NULL, rank + step);
                sum = combiner.combine(step == 1 ? copy(own) : sum, rank, higher, rank + step);
            }
        }
        if (root == 0 && size > 1) {
            return rank == 0 ? sum : null;
        }
        Parcel result = shift(sum, rank == 0 ? root : CommCore.PROC_NULL, rank == root ? 0 : CommCore.PROC_NULL);
        return rank == root ? result : null;
    }

    /**
     * Combines the parcels up to this rank's, by recursive doubling.
     *
     * @param exclusive whether to leave out this rank's, so that rank 0 gets {@link Parcel#NULL}
     */
    public Parcel scan(Parcel own, Combiner combiner, boolean exclusive) {
        begin(exclusive ? Collective.EXSCAN : Collective.SCAN, 0);
        Parcel sum = copy(own);
        for (int step = 1; step < size; step *= 2) {
            Parcel lower = shiftUp(sum, step);
            sum = rank >= step ? combiner.combine(lower, rank - step, sum, rank) : sum;
        }
        return exclusive ? shiftUp(sum, 1) : sum;
    }

    private VirtualTopology topology() {
        if (topology == null) {
            throw new MpiError(ErrorClass.TOPOLOGY, "the communicator has no topology, and so no neighbours");
        }
        return topology;
    }

    private void begin(Collective kind, int root) {
        call = numbers.next(kind);
        if (root < 0 || root >= size) {
            throw new MpiError(ErrorClass.ROOT, "root " + root + " is not in 0.." + (size - 1));
        }
    }

    private int[] ranks(int first, int step, int count) {
        int[] ranks = new int[count];
        for (int i = 0; i < count; i++) {
            ranks[i] = (first + i * step) % size;
        }
        return ranks;
    }

    private Parcel copy(Parcel own) {
        return shift(own, rank, rank);
    }

    private Parcel shiftUp(Parcel sent, int step) {
        return shift(
                sent,
                rank + step < size ? rank + step : CommCore.PROC_NULL,
                rank >= step ? rank - step : CommCore.PROC_NULL);
    }

    private Parcel shift(Parcel sent, int to, int from) {
        return exchange(new Parcel[] {sent}, new int[] {to}, new int[] {from})[0];
    }

    /** Ends every operation that it starts, and only then throws the first error. */
    private Parcel[] exchange(Parcel[] sent, int[] destinations, int[] sources) {
        List<Operation> sends = new ArrayList<>();
        for (int i = 0; i < sent.length; i++) {
            Operation send =
                    messages.startSend(sent[i].kind(), sent[i].data(), sent[i].count(), destinations[i], 0, call, true);
            if (send != null) {
                sends.add(send);
            }
        }
        MpiError failure = null;
        Parcel[] received = new Parcel[sources.length];
        @Nullable Arrival[] arrivals = new Arrival[sources.length];
        for (int i = 0, posted = 0; i < sources.length; i++) {
            for (; posted < Math.min(sources.length, i + MOST_POSTED); posted++) {
                if (sources[posted] != CommCore.PROC_NULL) {
                    arrivals[posted] = messages.startReceive(null, null, 0, sources[posted], 0, call, true);
                }
            }
            Arrival arrival = arrivals[i];
            failure = arrival == null ? failure : finish(arrival, failure);
            received[i] = Objects.requireNonNullElse(arrival == null ? null : arrival.takeParcel(), Parcel.NULL);
        }
        for (Operation send : sends) {
            failure = finish(send, failure);
        }
        if (failure != null) {
            throw failure;
        }
        return received;
    }

    private @Nullable MpiError finish(Operation operation, @Nullable MpiError earlier) {
        try {
            requests.finish(operation);
            return earlier;
        } catch (MpiError e) {
            return earlier != null ? earlier : e;
        }
    }
}
