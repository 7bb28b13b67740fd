package io.verbena.codec;

/** A constant travels as its ordinal. The description makes sure that both ranks have the same constants. */
final class EnumShape extends ClassShape {
    private final Object[] constants;
    private final byte[] description;

    private EnumShape(Class<?> type) {
        constants = type.getEnumConstants();
        StringBuilder layout = new StringBuilder();
        for (Object constant : constants) {
            layout.append(((Enum<?>) constant).name()).append(',');
        }
        description = describe(type.getName(), layout.toString());
    }

    static ClassShape create(Class<?> type) {
        return new EnumShape(type);
    }

    @Override
    byte[] description(Object instance) {
        return description;
    }

    @Override
    boolean isLeaf() {
        return true;
    }

    @Override
    @SuppressWarnings("EnumOrdinal")
    void write(Object value, ValueWriter out) {
        out.sink.writeCount(((Enum<?>) value).ordinal());
    }

    @Override
    Object read(ValueReader in) {
        return constants[in.source.readCount()];
    }
}
