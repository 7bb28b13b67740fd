package io.verbena.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Makes nested values of every kind that the codec knows, and compares them by class and content. */
@SuppressWarnings({"ArrayRecordComponent", "JdkObsolete"})
final class RandomValues {
    enum Colour {
        RED,
        GREEN {
            @Override
            public String toString() {
                return "with a body";
            }
        }
    }

    record Flat(boolean z, byte b, short s, char c, int i, float f, long j, double d) {}

    record Named(String name, Colour colour, int n) {}

    record Pair(Object left, Object right) {}

    record Empty() {}

    /** Takes what it holds into Java's serialisation. */
    @SuppressWarnings("serial")
    static final class Box implements Serializable {
        Object content;

        Box(Object content) {
            this.content = content;
        }
    }

    private final Random random;

    RandomValues(long seed) {
        random = new Random(seed);
    }

    Object next(int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(17)) {
            case 0, 1 -> leaf();
            case 2 -> new Pair(next(depth - 1), next(depth - 1));
            case 3 -> new Box(next(depth - 1));
            case 4 -> several(depth);
            case 5 -> new LinkedList<>(several(depth));
            case 6 -> several(depth).toArray();
            case 7 -> several(depth).stream().toList();
            case 8 -> Arrays.asList(several(depth).toArray());
            case 9 -> Optional.ofNullable(next(depth - 1));
            case 10 -> fill(new HashMap<>(), depth);
            case 11 -> fill(new LinkedHashMap<>(), depth);
            case 12 -> fill(new TreeMap<>(Comparator.reverseOrder()), depth);
            case 13 -> Stream.generate(this::flat).limit(random.nextInt(300)).toArray(Flat[]::new);
            case 14 -> Stream.generate(this::named).limit(random.nextInt(5)).toList();
            case 15 -> new double[][] {doubles(), null, doubles()};
            default -> {
                Object twice = next(depth - 1);
                yield new Pair(twice, random.nextBoolean() ? twice : new Box(twice));
            }
        };
    }

    private List<Object> several(int depth) {
        List<Object> list = new ArrayList<>();
        for (int n = random.nextInt(5); n > 0; n--) {
            list.add(next(depth - 1));
        }
        return list;
    }

    private Object fill(Map<String, Object> map, int depth) {
        several(depth).forEach(value -> map.put(text(), value));
        return map;
    }

    private Object leaf() {
        long bits = random.nextLong();
        return switch (random.nextInt(26)) {
            case 0 -> null;
            case 1 -> bits < 0;
            case 2 -> (byte) bits;
            case 3 -> (short) bits;
            case 4 -> (char) bits;
            case 5 -> (int) bits;
            case 6 -> Float.intBitsToFloat((int) bits);
            case 7 -> bits;
            case 8 -> Double.longBitsToDouble(bits);
            case 9 -> text();
            case 10 -> Colour.values()[random.nextInt(2)];
            case 11 -> flat();
            case 12 -> named();
            case 13 -> new Empty[] {new Empty(), new Empty()};
            case 14 -> doubles();
            case 15 -> random.ints(length()).toArray();
            case 16 -> random.longs(length()).toArray();
            case 17 -> text().toCharArray();
            case 18 -> bytes();
            case 19 -> new boolean[] {bits < 0, bits % 2 == 0, true};
            case 20 -> new short[] {(short) bits, -1};
            case 21 -> new float[] {(float) bits, Float.NaN};
            case 22 -> MemorySegment.ofArray(bytes());
            case 23 -> BigDecimal.valueOf(bits, 3);
            case 24 -> OptionalLong.of(bits);
            default -> Instant.ofEpochMilli(bits >> 20);
        };
    }

    /** Lengths lie around those at which the encoding changes. */
    private int length() {
        int[] edges = {1, 1, 1, 8, 64, 255, 8192, 65536};
        return edges[random.nextInt(random.nextInt(edges.length) + 1)] + random.nextInt(3) - 1;
    }

    private byte[] bytes() {
        byte[] bytes = new byte[length()];
        random.nextBytes(bytes);
        return bytes;
    }

    private double[] doubles() {
        return random.doubles(length()).toArray();
    }

    private String text() {
        StringBuilder text = new StringBuilder();
        random.ints(length(), 0, random.nextBoolean() ? 256 : 65536).forEach(c -> text.append((char) c));
        return text.toString();
    }

    private Flat flat() {
        long bits = random.nextLong();
        return new Flat(bits < 0, (byte) bits, (short) bits, (char) bits, (int) bits, (float) bits, bits, bits / 3.0);
    }

    private Named named() {
        return new Named(random.nextBoolean() ? text() : null, Colour.values()[random.nextInt(2)], random.nextInt());
    }

    static void assertAlike(Object actual, Object expected) {
        if (expected instanceof MemorySegment segment) {
            assertThat(segment.mismatch((MemorySegment) actual)).isEqualTo(-1);
            return;
        }
        if (expected != null) {
            assertThat(actual).hasSameClassAs(expected);
        }
        switch (expected) {
            case Pair pair -> {
                assertAlike(((Pair) actual).left(), pair.left());
                assertAlike(((Pair) actual).right(), pair.right());
            }
            case Box box -> assertAlike(((Box) actual).content, box.content);
            case Optional<?> optional -> assertAlike(((Optional<?>) actual).orElse(null), optional.orElse(null));
            case List<?> list -> assertAlike(((List<?>) actual).toArray(), list.toArray());
            case Map<?, ?> map -> {
                Map<?, ?> copy = (Map<?, ?>) actual;
                assertThat(copy.keySet()).isEqualTo(map.keySet());
                if (map.getClass() != HashMap.class) {
                    assertAlike(copy.keySet().toArray(), map.keySet().toArray());
                }
                map.forEach((key, value) -> assertAlike(copy.get(key), value));
            }
            case Object[] array -> {
                assertThat((Object[]) actual).hasSameSizeAs(array);
                for (int i = 0; i < array.length; i++) {
                    assertAlike(((Object[]) actual)[i], array[i]);
                }
            }
            case null, default ->
                assertThat(Objects.deepEquals(actual, expected))
                        .as("%s", expected)
                        .isTrue();
        }
    }
}
