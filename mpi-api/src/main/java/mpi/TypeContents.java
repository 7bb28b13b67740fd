package mpi;

import io.verbena.runtime.datatype.ArrayTypes;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.datatype.TypeMaps;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The call that made a datatype, with its arguments in the order that the standard gives for
 * {@code MPI_Type_get_contents}. The lengths of the four arrays are the type's envelope.
 */
public final class TypeContents {
    static final TypeContents NAMED = new TypeContents(Combiner.NAMED, false, new long[0], new long[0]);

    /** The ways in which a datatype comes to be. */
    public enum Combiner {
        /** Predefined. */
        NAMED,
        /** By {@code dup} or {@code clone}. */
        DUP,
        /** By {@code createContiguous}. */
        CONTIGUOUS,
        /** By {@code createVector}. */
        VECTOR,
        /** By {@code createHVector}. */
        HVECTOR,
        /** By {@code createIndexed}. */
        INDEXED,
        /** By {@code createHIndexed}. */
        HINDEXED,
        /** By {@code createIndexedBlock}. */
        INDEXED_BLOCK,
        /** By {@code createHIndexedBlock}. */
        HINDEXED_BLOCK,
        /** By {@code createStruct}. */
        STRUCT,
        /** By {@code createSubarray}. */
        SUBARRAY,
        /** By {@code createDarray}. */
        DARRAY,
        /** By {@code createResized}. */
        RESIZED
    }

    private final Combiner combiner;

    /** Whether the constructor took {@code long} counts. It changes only how the numbers are reported. */
    private final boolean large;

    private final long[] integers;
    private final long[] addresses;
    /** Handles of our own, which the user cannot free. */
    private final Datatype[] datatypes;

    /** The type in external32, once a file has needed it. */
    private @Nullable TypeMap unaligned;

    TypeContents(Combiner combiner, boolean large, long[] integers, long[] addresses, Datatype... datatypes) {
        this.combiner = combiner;
        this.large = large;
        this.integers = integers;
        this.addresses = addresses;
        this.datatypes = newHandles(datatypes);
    }

    /** Returns the constructor. */
    public Combiner getCombiner() {
        return combiner;
    }

    /** Returns the counts, lengths and displacements in elements, but for the {@linkplain #getLargeCounts() large ones}. */
    public int[] getIntegers() {
        return IntStream.range(0, integers.length)
                .filter(i -> !isLarge(i))
                .map(i -> (int) integers[i])
                .toArray();
    }

    /** Returns the displacements, strides and bounds in bytes, unless they are among the large counts. */
    public long[] getAddresses() {
        return large ? new long[0] : addresses.clone();
    }

    /**
     * Returns the counts, lengths and displacements of a constructor that took its counts or sizes as {@code long}s, in the
     * order of {@code MPI_Type_get_contents_c}. Other types have none.
     */
    public long[] getLargeCounts() {
        LongStream counts =
                IntStream.range(0, integers.length).filter(this::isLarge).mapToLong(i -> integers[i]);
        return large ? LongStream.concat(counts, LongStream.of(addresses)).toArray() : new long[0];
    }

    private boolean isLarge(int index) {
        return large
                && switch (combiner) {
                    case SUBARRAY -> index > 0 && index < integers.length - 1;
                    case DARRAY -> index >= 3 && index < 3 + integers[2];
                    default -> true;
                };
    }

    /** Returns the old types: predefined ones as they are, and derived ones as new handles that may be freed. */
    public Datatype[] getDatatypes() {
        return newHandles(datatypes);
    }

    private static Datatype[] newHandles(Datatype[] types) {
        Datatype[] handles = new Datatype[types.length];
        for (int i = 0; i < types.length; i++) {
            handles[i] = types[i].newHandle();
        }
        return handles;
    }

    /** Builds the type that this describes, or throws {@link MpiError}. */
    TypeMap build() {
        TypeMap[] olds = new TypeMap[datatypes.length];
        for (int i = 0; i < olds.length; i++) {
            olds[i] = Datatype.describedBy(datatypes[i]);
        }
        return build(olds);
    }

    /**
     * A type as the same calls would have made it where nothing is aligned, which is how external32 lays out a file.
     * Use with the progress token held. Throws {@link MpiError}.
     */
    static TypeMap unaligned(Datatype type) {
        // A chain of types may be longer than a thread's stack is deep.
        ArrayDeque<Datatype> pending = new ArrayDeque<>(List.of(type));
        while (!pending.isEmpty()) {
            Datatype next = pending.getLast();
            TypeContents contents = next.contents;
            if (next.isPredefined() || contents.unaligned != null) {
                pending.removeLast();
                continue;
            }
            for (Datatype old : contents.datatypes) {
                if (!old.isPredefined() && old.contents.unaligned == null) {
                    pending.addLast(old);
                }
            }
            if (pending.getLast().equals(next)) {
                contents.unaligned = contents.build(Arrays.stream(contents.datatypes)
                        .map(TypeContents::builtUnaligned)
                        .toArray(TypeMap[]::new));
            }
        }
        return builtUnaligned(type);
    }

    private static TypeMap builtUnaligned(Datatype type) {
        return type.isPredefined()
                ? TypeMaps.unaligned(Datatype.describedBy(type))
                : Objects.requireNonNull(type.contents.unaligned);
    }

    private TypeMap build(TypeMap[] olds) {
        try {
            return combiner == Combiner.STRUCT
                    ? TypeMaps.struct(scaled(1, (int) integers[0], 1), addresses, olds)
                    : buildFrom(olds[0]);
        } catch (ArithmeticException e) {
            throw new MpiError(ErrorClass.ARG, "the datatype's size or extent does not fit in 63 bits", e);
        }
    }

    private TypeMap buildFrom(TypeMap old) {
        long count = integers.length == 0 ? 0 : integers[0];
        // Where it is used, it is the length of an array or a number of processes.
        int n = (int) count;
        return switch (combiner) {
            case CONTIGUOUS -> TypeMaps.contiguous(count, old);
            case VECTOR -> TypeMaps.vector(count, integers[1], Math.multiplyExact(old.extent(), integers[2]), old);
            case HVECTOR -> TypeMaps.vector(count, integers[1], addresses[0], old);
            case INDEXED -> TypeMaps.indexed(scaled(1, n, 1), scaled(1 + n, n, old.extent()), old);
            case HINDEXED -> TypeMaps.indexed(scaled(1, n, 1), addresses, old);
            case INDEXED_BLOCK -> TypeMaps.indexed(integers[1], scaled(2, n, old.extent()), old);
            case HINDEXED_BLOCK -> TypeMaps.indexed(integers[1], addresses, old);
            case SUBARRAY -> ArrayTypes.subarray(row(1, 0), row(1, 1), row(1, 2), (int) integers[1 + 3 * n], old);
            case DARRAY ->
                ArrayTypes.darray(
                        n,
                        (int) integers[1],
                        row(3, 0),
                        intRow(1),
                        intRow(2),
                        intRow(3),
                        (int) integers[integers.length - 1],
                        old);
            case RESIZED -> TypeMaps.resized(old, addresses[0], addresses[1]);
            default -> old;
        };
    }

    private long[] scaled(int from, int count, long factor) {
        long[] values = new long[count];
        for (int i = 0; i < count; i++) {
            values[i] = Math.multiplyExact(factor, integers[from + i]);
        }
        return values;
    }

    /** One of the arrays that start at {@code first}, just after the number of dimensions. */
    private long[] row(int first, int index) {
        int dimensions = (int) integers[first - 1];
        return Arrays.copyOfRange(integers, first + index * dimensions, first + (index + 1) * dimensions);
    }

    /** One of the arrays of a distributed array that hold {@code int}s in either form. */
    private int[] intRow(int index) {
        return Arrays.stream(row(3, index)).mapToInt(Math::toIntExact).toArray();
    }
}
