package mpi;

/** The layout of {@code MPI.SHORT_INT}, for {@code MINLOC} and {@code MAXLOC}. Its instance is {@code MPI.shortInt}. */
public final class ShortInt extends Struct {
    private final int value = addShort();
    private final int index = setOffset(Integer.BYTES).addInt();

    ShortInt() {}

    @Override
    protected Data newData() {
        return new Data();
    }

    /** A view of one pair in a buffer. */
    public final class Data extends Struct.Data {
        /** Makes a view of no buffer; {@code getData} makes the useful ones. */
        public Data() {}

        /** Returns the value. */
        public short getValue() {
            return getShort(value);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(index);
        }

        /** Stores the value. */
        public void putValue(short newValue) {
            putShort(value, newValue);
        }

        /** Stores the index. */
        public void putIndex(int newIndex) {
            putInt(index, newIndex);
        }
    }
}
