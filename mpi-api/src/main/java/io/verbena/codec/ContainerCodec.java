package io.verbena.codec;

import io.verbena.platform.jit.Hot;
import java.io.IOException;
import java.io.Serializable;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The JDK's common collections, maps and optionals, which keep their class, order, comparator and mutability. */
@SuppressWarnings("JdkObsolete") // A LinkedList arrives as one.
@Hot(onFirstUse = true)
final class ContainerCodec {
    // Made empty and then filled, so their elements may refer to them.
    private static final int ARRAY_LIST = 0;
    private static final int LINKED_LIST = 1;
    private static final int ARRAY_DEQUE = 2;
    private static final int HASH_SET = 3;
    private static final int LINKED_HASH_SET = 4;
    private static final int TREE_SET = 5;
    private static final int HASH_MAP = 6;
    private static final int LINKED_HASH_MAP = 7;
    private static final int ACCESS_ORDERED_MAP = 8;
    private static final int TREE_MAP = 9;
    private static final int CONCURRENT_MAP = 10;

    // Made from their elements.
    private static final int SHORT_LIST_OF = 11;
    private static final int LIST_OF = 12;
    private static final int SET_OF = 13;
    private static final int MAP_OF = 14;
    private static final int ENTRY = 15;
    private static final int OPTIONAL = 16;
    private static final int OPTIONAL_INT = 17;
    private static final int OPTIONAL_LONG = 18;
    private static final int OPTIONAL_DOUBLE = 19;

    /** Wraps an array, and then the array is filled. */
    private static final int AS_LIST = 20;

    private static final Map<Class<?>, Integer> KINDS = new HashMap<>();

    static {
        KINDS.put(ArrayList.class, ARRAY_LIST);
        KINDS.put(LinkedList.class, LINKED_LIST);
        KINDS.put(ArrayDeque.class, ARRAY_DEQUE);
        KINDS.put(HashSet.class, HASH_SET);
        KINDS.put(LinkedHashSet.class, LINKED_HASH_SET);
        KINDS.put(TreeSet.class, TREE_SET);
        KINDS.put(HashMap.class, HASH_MAP);
        KINDS.put(LinkedHashMap.class, LINKED_HASH_MAP);
        KINDS.put(TreeMap.class, TREE_MAP);
        KINDS.put(ConcurrentHashMap.class, CONCURRENT_MAP);
        KINDS.put(List.of().getClass(), LIST_OF);
        KINDS.put(List.of(0).getClass(), SHORT_LIST_OF);
        KINDS.put(Set.of().getClass(), SET_OF);
        KINDS.put(Set.of(0).getClass(), SET_OF);
        KINDS.put(Map.of().getClass(), MAP_OF);
        KINDS.put(Map.of(0, 0).getClass(), MAP_OF);
        KINDS.put(Optional.class, OPTIONAL);
        KINDS.put(OptionalInt.class, OPTIONAL_INT);
        KINDS.put(OptionalLong.class, OPTIONAL_LONG);
        KINDS.put(OptionalDouble.class, OPTIONAL_DOUBLE);
        KINDS.put(Arrays.asList(0, 0).getClass(), AS_LIST);
    }

    private ContainerCodec() {}

    /** Returns the kind as which an object travels, or {@link ValueTag#NONE}. */
    static int kindOf(Object value) {
        Integer kind = KINDS.get(value.getClass());
        if (kind != null) {
            return kind == LINKED_HASH_MAP && isAccessOrdered((LinkedHashMap<?, ?>) value) ? ACCESS_ORDERED_MAP : kind;
        }
        if (value instanceof Serializable || value.getClass().getClassLoader() != null) {
            return ValueTag.NONE;
        }
        // A view, such as a subList or a keySet, travels as a copy of what it shows.
        if (value instanceof Set) {
            return value instanceof SortedSet ? TREE_SET : LINKED_HASH_SET;
        }
        if (value instanceof Map) {
            return value instanceof SortedMap ? TREE_MAP : LINKED_HASH_MAP;
        }
        if (value instanceof Collection) {
            return value instanceof Queue && !(value instanceof List) ? ValueTag.NONE : ARRAY_LIST;
        }
        return value instanceof Map.Entry ? ENTRY : ValueTag.NONE;
    }

    /** The map has no method that tells, so a clone is tried out. */
    @SuppressWarnings({"unchecked", "NonApiType"})
    private static boolean isAccessOrdered(LinkedHashMap<?, ?> map) {
        LinkedHashMap<Object, Object> trial = (LinkedHashMap<Object, Object>) map.clone();
        trial.clear();
        trial.put(0, 0);
        trial.put(1, 1);
        trial.put(0, 0);
        return trial.keySet().iterator().next().equals(1);
    }

    /** Writes an object with its tag, or returns false if it is no container. */
    static boolean write(Object value, ValueWriter out) throws IOException, ReflectiveOperationException {
        int kind = kindOf(value);
        if (kind == ValueTag.NONE) {
            return false;
        }
        out.sink.write(ValueTag.CONTAINER + kind);
        int number = out.open(value);
        if (kind == TREE_SET || kind == TREE_MAP) {
            try {
                out.write(comparator(value));
            } catch (CodecException e) {
                throw e.at(".comparator()");
            }
        }
        if (kind <= CONCURRENT_MAP || kind == AS_LIST) {
            out.close(value, number);
        }
        @Nullable Object[] elements = elements(value);
        out.sink.writeCount(elements.length);
        if (value instanceof Map) {
            writeEntries(elements, out);
        } else {
            out.writeElements(elements);
        }
        out.close(value, number);
        return true;
    }

    private static void writeEntries(@Nullable Object[] elements, ValueWriter out)
            throws IOException, ReflectiveOperationException {
        for (int i = 0; i < elements.length; i++) {
            try {
                out.write(elements[i]);
            } catch (CodecException e) {
                Object key = elements[i & ~1];
                boolean plain = key instanceof String || key instanceof Number || key instanceof Enum;
                throw e.at(i % 2 == 0 ? ".keySet()" : plain ? ".get(" + key + ")" : ".values()");
            }
        }
    }

    static Object read(int kind, ValueReader in) throws IOException, ReflectiveOperationException {
        int number = in.open();
        Object comparator = kind == TREE_SET || kind == TREE_MAP ? in.read() : null;
        @Nullable Object[] elements = new Object[in.source.readLength()];
        Object early = begin(kind, comparator, elements);
        if (early != null) {
            in.close(early, number);
        }
        in.readElements(elements);
        return in.close(finish(kind, early, elements), number);
    }

    static @Nullable Object comparator(Object value) {
        if (value instanceof SortedSet<?> set) {
            return set.comparator();
        }
        return value instanceof SortedMap<?, ?> map ? map.comparator() : null;
    }

    /** What a container holds. A map gives keys and values in turn. */
    static @Nullable Object[] elements(Object value) {
        if (value instanceof Collection<?> collection) {
            return collection.toArray();
        }
        if (value instanceof Map<?, ?> map) {
            List<@Nullable Object> both = new ArrayList<>(2 * map.size());
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                both.add(entry.getKey());
                both.add(entry.getValue());
            }
            return both.toArray();
        }
        if (value instanceof Map.Entry<?, ?> entry) {
            return new Object[] {entry.getKey(), entry.getValue()};
        }
        if (value instanceof OptionalInt number) {
            return new Object[] {number.isPresent() ? number.getAsInt() : null};
        }
        if (value instanceof OptionalLong number) {
            return new Object[] {number.isPresent() ? number.getAsLong() : null};
        }
        if (value instanceof OptionalDouble number) {
            return new Object[] {number.isPresent() ? number.getAsDouble() : null};
        }
        return new Object[] {((Optional<?>) value).orElse(null)};
    }

    /** Makes the container, if it can exist before its elements do. */
    @SuppressWarnings("unchecked")
    static @Nullable Object begin(int kind, @Nullable Object comparator, @Nullable Object[] elements) {
        int size = elements.length;
        return switch (kind) {
            case ARRAY_LIST -> new ArrayList<>(size);
            case LINKED_LIST -> new LinkedList<>();
            case ARRAY_DEQUE -> new ArrayDeque<>(size);
            case HASH_SET -> HashSet.newHashSet(Math.max(12, size));
            case LINKED_HASH_SET -> LinkedHashSet.newLinkedHashSet(size);
            case TREE_SET -> new TreeSet<>((Comparator<Object>) comparator);
            case HASH_MAP -> HashMap.newHashMap(Math.max(12, size / 2));
            case LINKED_HASH_MAP, ACCESS_ORDERED_MAP -> new LinkedHashMap<>(size, 0.75f, kind == ACCESS_ORDERED_MAP);
            case TREE_MAP -> new TreeMap<>((Comparator<Object>) comparator);
            case CONCURRENT_MAP -> new ConcurrentHashMap<>(size / 2);
            case AS_LIST -> Arrays.asList(elements);
            default -> null;
        };
    }

    /** Fills what {@link #begin} made, or else makes the container. */
    @SuppressWarnings("unchecked")
    static Object finish(int kind, @Nullable Object early, @Nullable Object[] elements) {
        if (early instanceof Map) {
            return fill((Map<@Nullable Object, @Nullable Object>) early, elements);
        }
        if (early != null) {
            if (kind != AS_LIST) {
                ((Collection<@Nullable Object>) early).addAll(Arrays.asList(elements));
            }
            return early;
        }
        return switch (kind) {
            case SHORT_LIST_OF -> List.of(elements);
            // Stream.toList makes lists of the same class as List.of, which may hold null and be asked for it.
            case LIST_OF -> Arrays.stream(elements).toList();
            case SET_OF -> Set.of(elements);
            case MAP_OF -> Map.copyOf(fill(new HashMap<>(), elements));
            case ENTRY -> new AbstractMap.SimpleImmutableEntry<>(elements[0], elements[1]);
            case OPTIONAL -> Optional.ofNullable(elements[0]);
            case OPTIONAL_INT -> elements[0] instanceof Integer n ? OptionalInt.of(n) : OptionalInt.empty();
            case OPTIONAL_LONG -> elements[0] instanceof Long n ? OptionalLong.of(n) : OptionalLong.empty();
            case OPTIONAL_DOUBLE -> elements[0] instanceof Double n ? OptionalDouble.of(n) : OptionalDouble.empty();
            default -> throw CodecException.malformed();
        };
    }

    private static Map<@Nullable Object, @Nullable Object> fill(
            Map<@Nullable Object, @Nullable Object> map, @Nullable Object[] elements) {
        for (int i = 0; i < elements.length; i += 2) {
            map.put(elements[i], elements[i + 1]);
        }
        return map;
    }
}
