package mpi;

import static mpi.TypeArguments.first;
import static mpi.TypeArguments.joined;
import static mpi.TypeArguments.lengthOf;
import static mpi.TypeArguments.longs;
import static mpi.TypeArguments.widened;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.Packing;
import io.verbena.runtime.attribute.AttributeTable;
import io.verbena.runtime.attribute.Keyvals;
import io.verbena.runtime.datatype.Predefined;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import mpi.TypeContents.Combiner;
import org.jspecify.annotations.Nullable;

/**
 * Says which bytes of a buffer an element covers, and what they hold.
 *
 * <p>Each type has a <em>base</em>: the Java primitive of its old type, or {@code byte} for a struct or a pair.
 * {@link #getSize()}, {@link #getExtent()} and the other {@code int} measures count base elements, rounded down, and are
 * {@code MPI.UNDEFINED} if too large. Those named {@code InBytes} count bytes.
 *
 * <p>A derived type must be committed before it moves data. Freeing it disturbs neither the operations that use it nor
 * the types made from it. Where a constructor takes several arrays, the first one's length is the count.
 */
public final class Datatype implements Freeable, Cloneable {
    static final Datatype NULL = new Datatype(null, TypeContents.NAMED, "MPI_DATATYPE_NULL");

    private static final Map<Predefined, Datatype> PREDEFINED = predefinedTypes();
    private static final Keyvals<Datatype> KEYVALS = new Keyvals<>(Calls.KEYVALS_MADE);

    final TypeContents contents;
    /** Null once freed. */
    private @Nullable TypeMap map;
    /** The same, from when it is committed. */
    private @Nullable TypeMap committed;

    private String name;
    private @Nullable AttributeTable<Datatype> attributes;

    private Datatype(@Nullable TypeMap map, TypeContents contents, String name) {
        this.map = map;
        this.contents = contents;
        this.name = name;
    }

    private static Map<Predefined, Datatype> predefinedTypes() {
        // Open MPI's names, which are those of the C types that it maps Java's to, in the order of the enum.
        String[] names = {
            "MPI_UINT8_T",
            "MPI_UINT16_T",
            "MPI_INT16_T",
            "MPI_UINT8_T",
            "MPI_INT32_T",
            "MPI_INT64_T",
            "MPI_FLOAT",
            "MPI_DOUBLE",
            "MPI_PACKED",
            "MPI_2INT",
            "MPI_SHORT_INT",
            "MPI_LONG_INT",
            "MPI_FLOAT_INT",
            "MPI_DOUBLE_INT",
            "MPI_C_FLOAT_COMPLEX",
            "MPI_C_DOUBLE_COMPLEX"
        };
        Map<Predefined, Datatype> types = new EnumMap<>(Predefined.class);
        for (Predefined predefined : Predefined.values()) {
            Datatype type = new Datatype(TypeMap.of(predefined), TypeContents.NAMED, names[types.size()]);
            type.committed = type.map;
            types.put(predefined, type);
        }
        return types;
    }

    static Datatype of(Predefined type) {
        return Objects.requireNonNull(PREDEFINED.get(type));
    }

    /** The type map of an argument that is to move data, and so must be committed. Throws {@link MpiError}. */
    @Inline
    static TypeMap mapOf(@Nullable Datatype type) {
        TypeMap map = type == null ? null : type.committed;
        if (map == null) {
            throw uncommitted(type);
        }
        return map;
    }

    /** Like {@link #mapOf}, for a datatype that may not matter on this rank. */
    static @Nullable TypeMap mapOrNull(@Nullable Datatype type) {
        return type == null ? null : type.committed;
    }

    @Cold
    private static MpiError uncommitted(@Nullable Datatype type) {
        describedBy(type);
        return new MpiError(ErrorClass.TYPE, "the datatype is not committed; call its commit() first");
    }

    /** The type map of an argument that need not be committed. Throws {@link MpiError}. */
    static TypeMap describedBy(@Nullable Datatype type) {
        TypeMap map = Arguments.given(type, ErrorClass.TYPE, "the datatype").map;
        if (map == null) {
            throw new MpiError(ErrorClass.TYPE, "the datatype has been freed, or is DATATYPE_NULL");
        }
        return map;
    }

    /** This type if it is predefined; else a handle that stays valid when this one is freed. */
    Datatype newHandle() {
        if (isPredefined()) {
            return this;
        }
        Datatype handle = new Datatype(map, contents, name);
        handle.committed = committed;
        return handle;
    }

    boolean isPredefined() {
        return contents.getCombiner() == Combiner.NAMED;
    }

    /** Makes a type of {@code count} elements in a row. */
    public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
        return create(Combiner.CONTIGUOUS, longs(count), longs(), oldType);
    }

    /** The same, with counts that may pass {@code Integer.MAX_VALUE}. */
    public static Datatype createContiguous(long count, Datatype oldType) throws MPIException {
        return createLarge(Combiner.CONTIGUOUS, longs(count), longs(), oldType);
    }

    /** Makes a type of {@code count} equal blocks, which start {@code stride} extents of the old type apart. */
    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return create(Combiner.VECTOR, longs(count, blockLength, stride), longs(), oldType);
    }

    /** The same, with counts that may pass {@code Integer.MAX_VALUE}. */
    public static Datatype createVector(long count, long blockLength, long stride, Datatype oldType)
            throws MPIException {
        return createLarge(Combiner.VECTOR, longs(count, blockLength, stride), longs(), oldType);
    }

    /** Makes a type of {@code count} equal blocks, which start {@code stride} bytes apart. */
    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return createHVector(count, blockLength, (long) stride, oldType);
    }

    /** The same, with a stride that may pass 2 GiB. */
    public static Datatype createHVector(int count, int blockLength, long stride, Datatype oldType)
            throws MPIException {
        return create(Combiner.HVECTOR, longs(count, blockLength), longs(stride), oldType);
    }

    /** The same, with counts that may pass {@code Integer.MAX_VALUE}. */
    public static Datatype createHVector(long count, long blockLength, long stride, Datatype oldType)
            throws MPIException {
        return createLarge(Combiner.HVECTOR, longs(count, blockLength), longs(stride), oldType);
    }

    /** Makes a type of blocks that each have a length, and a displacement in extents of the old type. */
    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        int n = lengthOf(blockLengths);
        return create(
                Combiner.INDEXED,
                joined(longs(n), n, new long[][] {widened(blockLengths), widened(displacements)}),
                longs(),
                oldType);
    }

    /** The same, with counts that may pass {@code Integer.MAX_VALUE}. */
    public static Datatype createIndexed(long[] blockLengths, long[] displacements, Datatype oldType)
            throws MPIException {
        int n = lengthOf(blockLengths);
        return createLarge(
                Combiner.INDEXED, joined(longs(n), n, new long[][] {blockLengths, displacements}), longs(), oldType);
    }

    /** Makes a type of blocks that each have a length, and a displacement in bytes. */
    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return createHIndexed(blockLengths, widened(displacements), oldType);
    }

    /** The same, with displacements that may pass 2 GiB. */
    public static Datatype createHIndexed(int[] blockLengths, long[] displacements, Datatype oldType)
            throws MPIException {
        int n = lengthOf(blockLengths);
        return create(
                Combiner.HINDEXED,
                joined(longs(n), n, new long[][] {widened(blockLengths)}),
                first(n, displacements),
                oldType);
    }

    /** The same, with counts that may pass {@code Integer.MAX_VALUE}. */
    public static Datatype createHIndexed(long[] blockLengths, long[] displacements, Datatype oldType)
            throws MPIException {
        int n = lengthOf(blockLengths);
        return createLarge(
                Combiner.HINDEXED, joined(longs(n), n, new long[][] {blockLengths}), first(n, displacements), oldType);
    }

    /** Makes a type of equal blocks, at displacements in extents of the old type. */
    public static Datatype createIndexedBlock(int blockLength, int[] displacements, Datatype oldType)
            throws MPIException {
        int n = lengthOf(displacements);
        return create(
                Combiner.INDEXED_BLOCK,
                joined(longs(n, blockLength), n, new long[][] {widened(displacements)}),
                longs(),
                oldType);
    }

    /** The same, with counts that may pass {@code Integer.MAX_VALUE}. */
    public static Datatype createIndexedBlock(long blockLength, long[] displacements, Datatype oldType)
            throws MPIException {
        int n = lengthOf(displacements);
        return createLarge(
                Combiner.INDEXED_BLOCK,
                joined(longs(n, blockLength), n, new long[][] {displacements}),
                longs(),
                oldType);
    }

    /** Makes a type of equal blocks, at displacements in bytes. */
    public static Datatype createHIndexedBlock(int blockLength, int[] displacements, Datatype oldType)
            throws MPIException {
        return createHIndexedBlock(blockLength, widened(displacements), oldType);
    }

    /** The same, with displacements that may pass 2 GiB. */
    public static Datatype createHIndexedBlock(int blockLength, long[] displacements, Datatype oldType)
            throws MPIException {
        int n = lengthOf(displacements);
        return create(Combiner.HINDEXED_BLOCK, longs(n, blockLength), first(n, displacements), oldType);
    }

    /** The same, with counts that may pass {@code Integer.MAX_VALUE}. */
    public static Datatype createHIndexedBlock(long blockLength, long[] displacements, Datatype oldType)
            throws MPIException {
        int n = lengthOf(displacements);
        return createLarge(Combiner.HINDEXED_BLOCK, longs(n, blockLength), first(n, displacements), oldType);
    }

    /** Makes a type of blocks that each have a length, a displacement in bytes and a type. Its base is {@code byte}. */
    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) throws MPIException {
        return createStruct(blockLengths, widened(displacements), types);
    }

    /** The same, with displacements that may pass 2 GiB. */
    public static Datatype createStruct(int[] blockLengths, long[] displacements, Datatype[] types)
            throws MPIException {
        int n = lengthOf(blockLengths);
        return create(
                Combiner.STRUCT,
                joined(longs(n), n, new long[][] {widened(blockLengths)}),
                first(n, displacements),
                first(n, types));
    }

    /** The same, with counts that may pass {@code Integer.MAX_VALUE}. */
    public static Datatype createStruct(long[] blockLengths, long[] displacements, Datatype[] types)
            throws MPIException {
        int n = lengthOf(blockLengths);
        return createLarge(
                Combiner.STRUCT,
                joined(longs(n), n, new long[][] {blockLengths}),
                first(n, displacements),
                first(n, types));
    }

    /**
     * Makes the type of a box inside a multi-dimensional array. Its extent is the whole array.
     *
     * @param order {@code MPI.ORDER_C} if the last index varies fastest, or {@code MPI.ORDER_FORTRAN}
     */
    public static Datatype createSubarray(int[] sizes, int[] subsizes, int[] starts, int order, Datatype oldType)
            throws MPIException {
        int n = lengthOf(sizes);
        return create(
                Combiner.SUBARRAY,
                joined(longs(n), n, new long[][] {widened(sizes), widened(subsizes), widened(starts)}, order),
                longs(),
                oldType);
    }

    /** The same, with sizes that may pass {@code Integer.MAX_VALUE}. */
    public static Datatype createSubarray(long[] sizes, long[] subsizes, long[] starts, int order, Datatype oldType)
            throws MPIException {
        int n = lengthOf(sizes);
        return createLarge(
                Combiner.SUBARRAY,
                joined(longs(n), n, new long[][] {sizes, subsizes, starts}, order),
                longs(),
                oldType);
    }

    /**
     * Makes the type of one process's share of an array that is dealt out to a grid of {@code size} processes.
     *
     * @param distributions for each dimension, {@code MPI.DISTRIBUTE_BLOCK}, {@code _CYCLIC} or {@code _NONE}
     * @param blockLengths for each dimension, a length or {@code MPI.DISTRIBUTE_DFLT_DARG}
     * @param grid the processes in each dimension; ranks fill it in row-major order
     */
    public static Datatype createDarray(
            int size,
            int rank,
            int[] sizes,
            int[] distributions,
            int[] blockLengths,
            int[] grid,
            int order,
            Datatype oldType)
            throws MPIException {
        int n = lengthOf(sizes);
        long[][] arrays = {widened(sizes), widened(distributions), widened(blockLengths), widened(grid)};
        return create(Combiner.DARRAY, joined(longs(size, rank, n), n, arrays, order), longs(), oldType);
    }

    /** The same, with sizes that may pass {@code Integer.MAX_VALUE}. */
    public static Datatype createDarray(
            int size,
            int rank,
            long[] sizes,
            int[] distributions,
            int[] blockLengths,
            int[] grid,
            int order,
            Datatype oldType)
            throws MPIException {
        int n = lengthOf(sizes);
        long[][] arrays = {sizes, widened(distributions), widened(blockLengths), widened(grid)};
        return createLarge(Combiner.DARRAY, joined(longs(size, rank, n), n, arrays, order), longs(), oldType);
    }

    /** Makes a type with the same data and a new lower bound and extent, in bytes. */
    public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
        return createResized(oldType, (long) lb, (long) extent);
    }

    /** The same, with bounds that may pass 2 GiB. */
    public static Datatype createResized(Datatype oldType, long lb, long extent) throws MPIException {
        return create(Combiner.RESIZED, longs(), longs(lb, extent), oldType);
    }

    /**
     * Returns the predefined type of a value and its index, as {@code MPI.MINLOC} and {@code MPI.MAXLOC} take it, or {@code
     * MPI.DATATYPE_NULL} if there is no such pair.
     */
    public static Datatype getValueIndex(Datatype valueType, Datatype indexType) throws MPIException {
        return Calls.call(_ -> {
            describedBy(valueType);
            describedBy(indexType);
            for (Predefined pair : Predefined.values()) {
                Predefined value = pair.pairValue();
                if (value != null && valueType.equals(of(value)) && indexType.equals(of(Predefined.INT))) {
                    return of(pair);
                }
            }
            return NULL;
        });
    }

    private static Datatype create(Combiner combiner, long[] integers, long[] addresses, Datatype... oldTypes)
            throws MPIException {
        return create(combiner, false, integers, addresses, oldTypes);
    }

    private static Datatype createLarge(Combiner combiner, long[] integers, long[] addresses, Datatype... oldTypes)
            throws MPIException {
        return create(combiner, true, integers, addresses, oldTypes);
    }

    private static Datatype create(
            Combiner combiner, boolean large, long[] integers, long[] addresses, Datatype[] oldTypes)
            throws MPIException {
        Calls.get();
        try {
            for (Datatype old : oldTypes) {
                describedBy(old);
            }
            TypeContents contents = new TypeContents(combiner, large, integers, addresses, oldTypes);
            return new Datatype(contents.build(), contents, "");
        } catch (MpiError e) {
            throw Calls.raise(e);
        }
    }

    /** Makes an equal type, which is committed if this one is, and has the attributes that their keys pass on. */
    public Datatype dup() throws MPIException {
        Datatype duplicate = create(Combiner.DUP, longs(), longs(), this);
        duplicate.committed = committed;
        withAttributes(own -> {
            own.copyTo(duplicate.attributes());
            return null;
        });
        return duplicate;
    }

    /** As {@link #dup()}, but fails with an unchecked exception. */
    @Override
    public Datatype clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** Makes the type ready to move data. */
    public void commit() throws MPIException {
        committed = live();
    }

    /** Frees a derived type, and deletes its attributes. */
    @Override
    public void free() throws MPIException {
        live();
        if (isPredefined()) {
            throw Calls.raise(new MpiError(ErrorClass.TYPE, "a predefined datatype cannot be freed"));
        }
        if (attributes != null) {
            withAttributes(own -> {
                own.clear();
                return null;
            });
        }
        map = null;
        committed = null;
    }

    /** Frees the type, unless it is predefined or freed already, or MPI is finalized. */
    @Override
    public void close() throws MPIException {
        if (!isNull() && !isPredefined() && Calls.isRunning()) {
            free();
        }
    }

    /** Tells whether this is {@code MPI.DATATYPE_NULL} or has been freed. */
    public boolean isNull() {
        return map == null;
    }

    /** Returns the amount of data in one element, in base elements. */
    public int getSize() throws MPIException {
        return inBaseElements(getSizeInBytes());
    }

    /** Returns the lower bound, in base elements. */
    public int getLb() throws MPIException {
        return inBaseElements(getLbInBytes());
    }

    /** Returns the distance from one element to the next, in base elements. */
    public int getExtent() throws MPIException {
        return inBaseElements(getExtentInBytes());
    }

    /** Returns where the lowest data lies, whatever resizing says, in base elements. */
    public int getTrueLb() throws MPIException {
        return inBaseElements(getTrueLbInBytes());
    }

    /** Returns the span from the lowest data to the end of the highest, in base elements. */
    public int getTrueExtent() throws MPIException {
        return inBaseElements(getTrueExtentInBytes());
    }

    /** Returns {@link #getSize()} in bytes. */
    public long getSizeInBytes() throws MPIException {
        return live().size();
    }

    /** Returns {@link #getLb()} in bytes. */
    public long getLbInBytes() throws MPIException {
        return live().lowerBound();
    }

    /** Returns {@link #getExtent()} in bytes. */
    public long getExtentInBytes() throws MPIException {
        return live().extent();
    }

    /** Returns {@link #getTrueLb()} in bytes. */
    public long getTrueLbInBytes() throws MPIException {
        return live().trueLowerBound();
    }

    /** Returns {@link #getTrueExtent()} in bytes. */
    public long getTrueExtentInBytes() throws MPIException {
        return live().trueExtent();
    }

    /** Returns how the type was made: its envelope and its contents. */
    public TypeContents getContents() throws MPIException {
        live();
        return contents;
    }

    /** Names the type. Only the first 63 characters are kept. */
    public void setName(String name) throws MPIException {
        live();
        try {
            this.name =
                    Arguments.given(name, "the name").substring(0, Math.min(name.length(), MPI.MAX_OBJECT_NAME - 1));
        } catch (MpiError e) {
            throw Calls.raise(e);
        }
    }

    /** Returns the name, which for a derived type is empty until set. */
    public String getName() throws MPIException {
        if (!isPredefined()) {
            live();
        }
        return name;
    }

    /** Makes an attribute key whose values are copied by serialization, and pass to duplicates. */
    public static int createKeyval() throws MPIException {
        Calls.get();
        return KEYVALS.create();
    }

    /** Makes an attribute key whose values are held by reference. Either callback may be null. */
    public static int createKeyval(
            @Nullable AttributeCopier<Datatype> copier, @Nullable AttributeDeleter<Datatype> deleter)
            throws MPIException {
        Calls.get();
        return KEYVALS.create(copier == null ? null : copier::copy, deleter == null ? null : deleter::delete);
    }

    /** Frees an attribute key. Attributes that use it stay. */
    public static void freeKeyval(int keyval) throws MPIException {
        Calls.get();
        try {
            KEYVALS.free(keyval);
        } catch (MpiError e) {
            throw Calls.raise(e);
        }
    }

    /** Stores an attribute. */
    public void setAttr(int keyval, @Nullable Object value) throws MPIException {
        withAttributes(own -> {
            own.set(keyval, value);
            return null;
        });
    }

    /** Returns an attribute, or null if the type has none under this key. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return withAttributes(own -> own.get(keyval));
    }

    /** Deletes an attribute. */
    public void deleteAttr(int keyval) throws MPIException {
        withAttributes(own -> {
            own.delete(keyval);
            return null;
        });
    }

    /**
     * Packs elements into a byte array in the portable form that any MPI can read.
     *
     * @param dataRep {@code "external32"}
     * @return the position after the packed data
     */
    public static int packExternal(
            String dataRep, Object inBuffer, int count, Datatype type, byte[] outBuffer, int position)
            throws MPIException {
        return (int) packExternal(dataRep, inBuffer, (long) count, type, outBuffer, (long) position);
    }

    /** The same, for any count, into a {@code byte[]}, a {@code ByteBuffer} or a segment. */
    public static long packExternal(
            String dataRep, Object inBuffer, long count, Datatype type, Object outBuffer, long position)
            throws MPIException {
        return Calls.call(runtime ->
                runtime.packing().pack(inBuffer, count, mapOf(external32(dataRep, type)), outBuffer, position, true));
    }

    /** The reverse of {@link #packExternal}. Returns the position after the data that it read. */
    public static int unpackExternal(
            String dataRep, byte[] inBuffer, int position, Object outBuffer, int count, Datatype type)
            throws MPIException {
        return (int) unpackExternal(dataRep, inBuffer, (long) position, outBuffer, (long) count, type);
    }

    /** The same, for any count, from a {@code byte[]}, a {@code ByteBuffer} or a segment. */
    public static long unpackExternal(
            String dataRep, Object inBuffer, long position, Object outBuffer, long count, Datatype type)
            throws MPIException {
        return Calls.call(runtime ->
                runtime.packing().unpack(inBuffer, position, outBuffer, count, mapOf(external32(dataRep, type)), true));
    }

    /** Returns the bytes that {@link #packExternal} makes of this many elements. */
    public static long packExternalSize(String dataRep, int count, Datatype type) throws MPIException {
        return packExternalSize(dataRep, (long) count, type);
    }

    /** The same, for any count. */
    public static long packExternalSize(String dataRep, long count, Datatype type) throws MPIException {
        return Calls.call(_ -> Packing.size(count, describedBy(external32(dataRep, type))));
    }

    private static Datatype external32(String dataRep, Datatype type) {
        if (!"external32".equals(dataRep)) {
            throw new MpiError(ErrorClass.UNSUPPORTED_DATAREP, "\"" + dataRep + "\" is not \"external32\"");
        }
        return type;
    }

    private @Nullable Object withAttributes(Function<AttributeTable<Datatype>, @Nullable Object> action)
            throws MPIException {
        return Calls.<@Nullable Object>call(_ -> {
            describedBy(this);
            return action.apply(attributes());
        });
    }

    private AttributeTable<Datatype> attributes() {
        if (attributes == null) {
            attributes = new AttributeTable<>(KEYVALS, this);
        }
        return attributes;
    }

    int inBaseElements(long bytes) throws MPIException {
        long elements = Math.floorDiv(bytes, live().base().size());
        return elements == (int) elements ? (int) elements : MPI.UNDEFINED;
    }

    private TypeMap live() throws MPIException {
        Calls.get();
        try {
            return describedBy(this);
        } catch (MpiError e) {
            throw Calls.raise(e);
        }
    }
}
