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
import org.jspecify.annotations.Nullable;

/**
 * The call that made a datatype, with its arguments in the order that the standard gives for
 * {@code MPI_Type_get_contents}. The lengths of the three arrays are the type's envelope.
 */
public final class TypeContents {
    static final TypeContents NAMED = new TypeContents(Combiner.NAMED, new int[0], new long[0]);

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
    private final int[] integers;
    private final long[] addresses;
    /** Handles of our own, which the user cannot free. */
    private final Datatype[] datatypes;

    /** The type in external32, once a file has needed it. */
    private @Nullable TypeMap unaligned;

    TypeContents(Combiner combiner, int[] integers, long[] addresses, Datatype... datatypes) {
        this.combiner = combiner;
        this.integers = integers;
        this.addresses = addresses;
        this.datatypes = newHandles(datatypes);
    }

    /** Returns the constructor. */
    public Combiner getCombiner() {
        return combiner;
    }

    /** Returns the counts, lengths and displacements in elements. */
    public int[] getIntegers() {
        return integers.clone();
    }

    /** Returns the displacements, strides and bounds in bytes. */
    public long[] getAddresses() {
        return addresses.clone();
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
                    ? TypeMaps.struct(scaled(1, integers[0], 1), addresses, olds)
                    : buildFrom(olds[0]);
        } catch (ArithmeticException e) {
            throw new MpiError(ErrorClass.ARG, "the datatype's size or extent does not fit in 63 bits", e);
        }
    }

    private TypeMap buildFrom(TypeMap old) {
        int n = integers.length == 0 ? 0 : integers[0];
        return switch (combiner) {
            case CONTIGUOUS -> TypeMaps.contiguous(n, old);
            case VECTOR -> TypeMaps.vector(n, integers[1], Math.multiplyExact(old.extent(), integers[2]), old);
            case HVECTOR -> TypeMaps.vector(n, integers[1], addresses[0], old);
            case INDEXED -> TypeMaps.indexed(scaled(1, n, 1), scaled(1 + n, n, old.extent()), old);
            case HINDEXED -> TypeMaps.indexed(scaled(1, n, 1), addresses, old);
            case INDEXED_BLOCK -> TypeMaps.indexed(integers[1], scaled(2, n, old.extent()), old);
            case HINDEXED_BLOCK -> TypeMaps.indexed(integers[1], addresses, old);
            case SUBARRAY -> ArrayTypes.subarray(row(1, 0), row(1, 1), row(1, 2), integers[1 + 3 * n], old);
            case DARRAY ->
                ArrayTypes.darray(
                        n, integers[1], row(3, 0), row(3, 1), row(3, 2), row(3, 3), integers[integers.length - 1], old);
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
    private int[] row(int first, int index) {
        int dimensions = integers[first - 1];
        return Arrays.copyOfRange(integers, first + index * dimensions, first + (index + 1) * dimensions);
    }
}
