package mpjbuf;

/** Makes {@link RawBuffer}s. */
public final class BufferFactory {
    private record Room(int capacity) implements RawBuffer {
        @Override
        public int getCapacity() {
            return capacity;
        }

        @Override
        public void free() {}
    }

    private BufferFactory() {}

    /** Sets so many bytes aside. */
    public static RawBuffer create(int size) {
        return new Room(size);
    }

    /** The same as {@link RawBuffer#free}. */
    public static void destroy(RawBuffer buffer) {
        buffer.free();
    }
}
