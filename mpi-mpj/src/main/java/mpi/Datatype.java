package mpi;

import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.datatype.TypeMaps;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.object.ObjectArray;
import io.verbena.runtime.object.SerialBuffer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Which elements of an array a message holds. All measures, those of {@link #Hvector} and {@link #Hindexed} too, count
 * elements of the array. A datatype is ready when it is made, and needs neither committing nor freeing.
 */
@Hot
public class Datatype implements Freeable {
    /** What the array holds: from 1 to 8 for {@code byte}, {@code char}, {@code short}, {@code boolean}, {@code int}, {@code long}, {@code float} and {@code double}, and 12 for objects. */
    public int baseType;

    final BaseType base;
    final TypeMap map;

    /** The map, unless messages of this type are serialised. */
    final @Nullable TypeMap plainMap;

    /** The elements of the array in one of this type. */
    final int size;

    private final MarkedBounds bounds;

    @SuppressWarnings("EnumOrdinal")
    private Datatype(BaseType base, TypeMap map, MarkedBounds bounds) {
        this.base = base;
        this.bounds = bounds;
        long lower = (long) Math.toIntExact(bounds.lower()) * base.width;
        long extent = (long) Math.toIntExact(bounds.extent()) * base.width;
        this.map = map.lowerBound() == lower && map.extent() == extent ? map : TypeMaps.resized(map, lower, extent);
        plainMap = base.isSerial() ? null : this.map;
        size = Math.toIntExact(map.size() / base.width);
        baseType = base.ordinal();
    }

    static Datatype of(BaseType base) {
        if (base.hasData()) {
            return new Datatype(
                    base,
                    base.primitive == null ? TypeMap.BYTE : TypeMap.of(base.primitive),
                    new MarkedBounds(0, 1, false, false, false));
        }
        return new Datatype(
                base,
                TypeMaps.contiguous(0, TypeMap.BYTE),
                new MarkedBounds(0, 0, base == BaseType.LB, base == BaseType.UB, base == BaseType.NULL));
    }

    /** So many elements, {@code stride} elements of the array apart in blocks. */
    Datatype repeated(int count, int blocklength, long stride) {
        return new Datatype(
                base,
                TypeMaps.vector(count, blocklength, Math.multiplyExact(stride, base.width), map),
                bounds.repeated(0, blocklength, bounds.extent()).repeated(0, count, stride));
    }

    /** Null if the datatype is null, or its messages are serialised. */
    @Inline
    static @Nullable TypeMap plainMapOf(@Nullable Datatype type) {
        return type == null ? null : type.plainMap;
    }

    @Inline
    static Datatype given(@Nullable Datatype type) {
        return Calls.given(type, "the datatype");
    }

    /** The same as {@link #baseType}. */
    public int getType() {
        return baseType;
    }

    /** The bytes of one element of the array; 0 for objects. */
    public int getByteSize() {
        return base.primitive == null ? 0 : base.width;
    }

    /** From the start of one element of this type to that of the next. */
    public int Extent() throws MPIException {
        return (int) bounds.extent();
    }

    /** How many elements of the array one of this type selects. */
    public int Size() throws MPIException {
        return size;
    }

    /** The lower bound. */
    public int Lb() throws MPIException {
        return (int) bounds.lower();
    }

    /** The upper bound. */
    public int Ub() throws MPIException {
        return (int) bounds.upper();
    }

    /** Does nothing, since a datatype is always ready. */
    public void Commit() throws MPIException {}

    @Override
    public void free() {}

    /** Does nothing; programs for MPJ Express may call it. */
    @Override
    @SuppressWarnings({"removal", "Finalize"})
    public void finalize() throws MPIException {}

    /** So many elements in a row. */
    public static Datatype Contiguous(int count, Datatype oldtype) throws MPIException {
        return Vector(count, 1, 1, oldtype);
    }

    /** Equal blocks, whose starts are {@code stride} extents of the old type apart. */
    public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype) throws MPIException {
        return Calls.compute(() -> given(oldtype).repeated(count, blocklength, stride * oldtype.bounds.extent()));
    }

    /** Equal blocks, whose starts are {@code stride} elements of the array apart. */
    public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype) throws MPIException {
        return Calls.compute(() -> given(oldtype).repeated(count, blocklength, stride));
    }

    /** Blocks that each have their length, and their displacement in extents of the old type. */
    public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype) throws MPIException {
        return Calls.compute(
                () -> blocks(blocklengths, displacements, given(oldtype).bounds.extent(), _ -> oldtype, oldtype.base));
    }

    /** Blocks that each have their length, and their displacement in elements of the array. */
    public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype) throws MPIException {
        return Calls.compute(() -> blocks(blocklengths, displacements, 1, _ -> oldtype, given(oldtype).base));
    }

    /** Like {@link #Hindexed}, with a type for each block. All are for one kind of array, or are {@code MPI.LB} or {@code MPI.UB}. */
    public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types) throws MPIException {
        return Calls.compute(() -> {
            int blocks = Calls.given(blocklengths, "the array of block lengths").length;
            checkLength(Calls.given(types, "the array of types").length, blocks, "types");
            BaseType base = BaseType.NULL;
            for (int i = 0; i < blocks; i++) {
                BaseType next = given(types[i]).base;
                if (next.hasData() && base.hasData() && next != base) {
                    throw new MpiError(
                            ErrorClass.TYPE,
                            "a Struct describes one array, so it cannot mix MPI." + base + " and MPI." + next
                                    + "; use MPI.OBJECT or Pack");
                }
                base = next.hasData() ? next : base;
            }
            return blocks(blocklengths, displacements, 1, i -> types[i], base);
        });
    }

    private static Datatype blocks(
            int[] blocklengths, int[] displacements, long unit, IntFunction<Datatype> types, BaseType base) {
        int blocks = Calls.given(blocklengths, "the array of block lengths").length;
        checkLength(Calls.given(displacements, "the array of displacements").length, blocks, "displacements");
        long[] lengths = new long[blocks];
        long[] starts = new long[blocks];
        TypeMap[] maps = new TypeMap[blocks];
        MarkedBounds bounds = MarkedBounds.NONE;
        for (int i = 0; i < blocks; i++) {
            Datatype type = types.apply(i);
            lengths[i] = blocklengths[i];
            starts[i] = Math.multiplyExact(displacements[i] * unit, base.width);
            maps[i] = type.map;
            bounds = bounds.union(type.bounds.repeated(displacements[i] * unit, lengths[i], type.bounds.extent()));
        }
        return new Datatype(base, TypeMaps.struct(lengths, starts, maps), bounds);
    }

    static void checkLength(int length, int blocks, String what) {
        if (length < blocks) {
            throw new MpiError(ErrorClass.ARG, "there are " + length + " " + what + " for " + blocks + " blocks");
        }
    }

    /** The buffer of a call whose messages are serialised. */
    SerialBuffer serial(@Nullable Object buffer, long offset, int count) {
        return base == BaseType.PACKED ? new PackedMessage(buffer, count) : new ObjectArray(buffer, offset, count, map);
    }
}
