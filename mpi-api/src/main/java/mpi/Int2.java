package mpi;

/** The layout of {@code MPI.INT2}, for {@code MINLOC} and {@code MAXLOC}. Its instance is {@code MPI.int2}. */
public final class Int2 extends Struct {
    private final int value = addInt();
    private final int index = addInt();

    Int2() {}

    @Override
    protected Data newData() {
        return new Data();
    }

    /** A view of one pair in a buffer. */
    public final class Data extends Struct.Data {
        /** Makes a view of no buffer; {@code getData} makes the useful ones. */
        public Data() {}

        /** Returns the value. */
        public int getValue() {
            return getInt(value);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(index);
        }

        /** Stores the value. */
        public void putValue(int newValue) {
            putInt(value, newValue);
        }

        /** Stores the index. */
        public void putIndex(int newIndex) {
            putInt(index, newIndex);
        }
    }
}
