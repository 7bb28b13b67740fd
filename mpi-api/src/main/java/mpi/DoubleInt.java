package mpi;

/** The layout of {@code MPI.DOUBLE_INT}, for {@code MINLOC} and {@code MAXLOC}. Its instance is {@code MPI.doubleInt}. */
public final class DoubleInt extends Struct {
    private final int value = addDouble();
    private final int index = addInt();

    DoubleInt() {}

    @Override
    protected Data newData() {
        return new Data();
    }

    /** A view of one pair in a buffer. */
    public final class Data extends Struct.Data {
        /** Makes a view of no buffer; {@code getData} makes the useful ones. */
        public Data() {}

        /** Returns the value. */
        public double getValue() {
            return getDouble(value);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(index);
        }

        /** Stores the value. */
        public void putValue(double newValue) {
            putDouble(value, newValue);
        }

        /** Stores the index. */
        public void putIndex(int newIndex) {
            putInt(index, newIndex);
        }
    }
}
