package mpi;

/** The layout of {@code MPI.LONG_INT}, for {@code MINLOC} and {@code MAXLOC}. Its instance is {@code MPI.longInt}. */
public final class LongInt extends Struct {
    private final int value = addLong();
    private final int index = addInt();

    LongInt() {}

    @Override
    protected Data newData() {
        return new Data();
    }

    /** A view of one pair in a buffer. */
    public final class Data extends Struct.Data {
        /** Makes a view of no buffer; {@code getData} makes the useful ones. */
        public Data() {}

        /** Returns the value. */
        public long getValue() {
            return getLong(value);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(index);
        }

        /** Stores the value. */
        public void putValue(long newValue) {
            putLong(value, newValue);
        }

        /** Stores the index. */
        public void putIndex(int newIndex) {
            putInt(index, newIndex);
        }
    }
}
