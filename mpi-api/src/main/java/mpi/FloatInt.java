package mpi;

/** The layout of {@code MPI.FLOAT_INT}, for {@code MINLOC} and {@code MAXLOC}. Its instance is {@code MPI.floatInt}. */
public final class FloatInt extends Struct {
    private final int value = addFloat();
    private final int index = addInt();

    FloatInt() {}

    @Override
    protected Data newData() {
        return new Data();
    }

    /** A view of one pair in a buffer. */
    public final class Data extends Struct.Data {
        /** Makes a view of no buffer; {@code getData} makes the useful ones. */
        public Data() {}

        /** Returns the value. */
        public float getValue() {
            return getFloat(value);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(index);
        }

        /** Stores the value. */
        public void putValue(float newValue) {
            putFloat(value, newValue);
        }

        /** Stores the index. */
        public void putIndex(int newIndex) {
            putInt(index, newIndex);
        }
    }
}
