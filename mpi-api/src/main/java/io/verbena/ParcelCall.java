package io.verbena;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.ValueCollectives;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.value.Parcel;
import io.verbena.runtime.value.ValueKind;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One collective call of a {@link Communicator} on values of any class and size. What goes wrong on this rank is kept until
 * it has done its part, and the ranks that needed its value get that failure in its place. Use with the progress token held.
 */
@SuppressWarnings({"unchecked", "NullAway", "TypeParameterUnusedInFormals"
}) // The types are the application's word, and null arrives only where it is sent.
@Hot(onFirstUse = true)
final class ParcelCall {
    private final Binding binding;
    private final ValueCollectives collectives;
    private final Parcels parcels;
    private @Nullable MpiError failure;

    ParcelCall(Binding binding, Parcels parcels) {
        this.binding = binding;
        this.parcels = parcels;
        collectives = binding.collectives;
    }

    /** The root keeps its own value. This one takes the token itself, since most programs begin with it. */
    @Hot
    <T> T broadcast(@Nullable T value, Class<?> type, int root) {
        boolean isRoot = binding.rank == root;
        binding.enter();
        try {
            Parcel parcel = collectives.broadcast.ofParcel(isRoot ? pack(value) : Parcel.NULL, root);
            check();
            return isRoot ? value : (T) parcels.open(parcel, type, root);
        } catch (MpiError e) {
            throw CommunicationException.of(e);
        } finally {
            binding.exit();
        }
    }

    <T> List<T> gather(@Nullable Object value, int root) {
        return open(gatherParcels(value, root));
    }

    <T> T scatter(@Nullable List<?> values, int root) {
        return open(collectives.scatter(pack(values, binding.rank == root ? binding.size : 0), root));
    }

    <T> List<T> allToAll(List<?> values) {
        return open(collectives.allToAll(pack(values, binding.size)));
    }

    <T> List<T> neighborAllGather(@Nullable Object value) {
        Parcel[] parts = new Parcel[collectives.neighborCount()];
        Arrays.fill(parts, pack(value));
        return open(collectives.neighborAllToAll(parts));
    }

    <T> List<T> neighborAllToAll(List<?> values) {
        return open(collectives.neighborAllToAll(pack(values, collectives.neighborCount())));
    }

    <A> A partition(@Nullable Object whole, int root) {
        Parcel[] parts = new Parcel[binding.rank == root ? binding.size : 0];
        try {
            long total = binding.rank == root ? lengthOf(whole) : 0;
            for (int rank = 0; rank < parts.length; rank++) {
                long from = EvenParts.start(total, parts.length, rank);
                long to = EvenParts.start(total, parts.length, rank + 1);
                parts[rank] = whole instanceof List<?> list
                        ? parcels.pack(new ArrayList<>(list.subList((int) from, (int) to)))
                        : NumberBuffers.range(whole, from, to);
            }
        } catch (MpiError e) {
            Arrays.fill(parts, fail(e));
        }
        return open(collectives.scatter(parts, root));
    }

    private long lengthOf(@Nullable Object whole) {
        if (whole instanceof List<?> list) {
            return list.size();
        }
        NumberBuffers.requireKind(whole);
        return parcels.pack(whole).count();
    }

    /** Returns null to all but the root. */
    <A> @Nullable A concatenate(Object part, int root) {
        Parcel[] parts = gatherParcels(part, root);
        List<Object> values = open(parts);
        if (values.isEmpty()) {
            return null;
        }
        ValueKind kind = parts[binding.rank].kind();
        if (part instanceof List) {
            List<Object> all = new ArrayList<>();
            for (int rank = 0; rank < parts.length; rank++) {
                if (!(values.get(rank) instanceof List<?> list)) {
                    throw parcels.mismatch(values.get(rank), "a List", rank);
                }
                all.addAll(list);
            }
            return (A) all;
        }
        NumberBuffers.requireKind(part);
        long total = 0;
        for (int rank = 0; rank < parts.length; rank++) {
            if (parts[rank].kind() != kind) {
                throw parcels.mismatch(values.get(rank), NumberBuffers.nameOf(part), rank);
            }
            total += parts[rank].count();
        }
        return (A) join(parts, parcels.open(binding.messages.allocate(kind, total)));
    }

    private static Object join(Parcel[] parts, Object whole) {
        long at = 0;
        for (Parcel part : parts) {
            if (whole instanceof MemorySegment segment) {
                MemorySegment.copy((MemorySegment) part.data(), 0, segment, at, part.count());
            } else {
                System.arraycopy(part.data(), 0, whole, (int) at, (int) part.count());
            }
            at += part.count();
        }
        return whole;
    }

    /** Returns null to all but the root. */
    <T> @Nullable T reduce(T value, BinaryOperator<T> combine, int root) {
        return open(Objects.requireNonNullElse(collectives.reduce(pack(value), onParcels(combine), root), Parcel.NULL));
    }

    /** One rank's result goes to all, so that they agree even if the function rounds, or is not quite associative. */
    <T> T allReduce(T value, BinaryOperator<T> combine) {
        Parcel result = collectives.reduce(pack(value), onParcels(combine), 0);
        return open(collectives.broadcast.ofParcel(Objects.requireNonNullElse(result, Parcel.NULL), 0));
    }

    <T> T scan(T value, BinaryOperator<T> combine, boolean exclusive) {
        return open(collectives.scan(pack(value), onParcels(combine), exclusive));
    }

    private <T> ValueCollectives.Combiner onParcels(BinaryOperator<T> combine) {
        Objects.requireNonNull(combine, "combine");
        return (left, leftRank, right, rightRank) -> {
            if (left.kind() == ValueKind.FAILURE || right.kind() == ValueKind.FAILURE) {
                return left.kind() == ValueKind.FAILURE ? left : right;
            }
            try {
                return parcels.pack(
                        apply(combine, (T) parcels.open(left), leftRank, (T) parcels.open(right), rightRank));
            } catch (MpiError e) {
                return fail(e);
            }
        };
    }

    private static <T> T apply(BinaryOperator<T> combine, T left, int leftRank, T right, int rightRank) {
        try {
            return combine.apply(left, right);
        } catch (RuntimeException | AssertionError e) {
            throw new MpiError(
                    e instanceof ClassCastException ? ErrorClass.TYPE : ErrorClass.OP,
                    "reducing " + NumberBuffers.nameOf(left) + " from rank " + leftRank + " with "
                            + NumberBuffers.nameOf(right) + " from rank " + rightRank + " has thrown " + e,
                    e);
        }
    }

    private Parcel[] gatherParcels(@Nullable Object value, int root) {
        return root == Communicator.EVERY_RANK
                ? collectives.allGather(pack(value))
                : collectives.gather(pack(value), root);
    }

    private Parcel pack(@Nullable Object value) {
        try {
            return parcels.pack(value);
        } catch (MpiError e) {
            return fail(e);
        }
    }

    private Parcel[] pack(@Nullable List<?> values, int count) {
        Parcel[] parts = new Parcel[count];
        if (count > 0 && (values == null || values.size() != count)) {
            String given = values == null ? "null" : "a list of " + values.size();
            Arrays.fill(
                    parts,
                    fail(new MpiError(
                            ErrorClass.COUNT,
                            "the call needs a list of " + count + " values, one for each rank that gets one, and got "
                                    + given)));
        } else if (count > 0) {
            int next = 0;
            for (Object value : values) {
                parts[next++] = pack(value);
            }
        }
        return parts;
    }

    private Parcel fail(MpiError error) {
        failure = failure != null ? failure : error;
        return parcels.failure(error);
    }

    private void check() {
        if (failure != null) {
            throw failure;
        }
    }

    private <T> T open(Parcel parcel) {
        check();
        return (T) parcels.open(parcel);
    }

    private <T> List<T> open(Parcel[] parts) {
        check();
        List<T> values = new ArrayList<>(parts.length);
        for (Parcel part : parts) {
            values.add((T) parcels.open(part));
        }
        return values;
    }
}
