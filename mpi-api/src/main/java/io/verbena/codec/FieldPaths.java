package io.verbena.codec;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Finds the fields that lead from one object to another, for the message of an error. */
final class FieldPaths {
    private static final int MAX_OBJECTS = 100_000;
    private static final int MAX_LENGTH = 200;

    private final IdentityHashMap<Object, String> paths = new IdentityHashMap<>();
    private final Queue<Object> unexplored = new ArrayDeque<>();

    private FieldPaths() {}

    /** Returns a path such as {@code .log[2].out}, or names the start if the way is long or leads through closed classes. */
    static String find(Object start, Object target) {
        FieldPaths search = new FieldPaths();
        search.reach(start, "");
        while (!search.paths.containsKey(target) && !search.unexplored.isEmpty()) {
            search.explore(search.unexplored.remove());
        }
        return search.paths.getOrDefault(
                target, ", within a " + start.getClass().getTypeName());
    }

    private void explore(Object object) {
        String path = paths.get(object);
        if (object instanceof Object[] array) {
            reachAll(array, path);
        } else if (object instanceof Collection<?> collection) {
            reachAll(collection.toArray(), path);
        } else if (object instanceof Map<?, ?> map) {
            reachAll(map.keySet().toArray(), path + ".keySet()");
            reachAll(map.values().toArray(), path + ".values()");
        }
        for (Class<?> type = object.getClass(); type != null && ClassShape.isOpen(type); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                        && !field.getType().isPrimitive()
                        && field.trySetAccessible()) {
                    try {
                        reach(field.get(object), path + "." + field.getName());
                    } catch (IllegalAccessException e) {
                        throw new IllegalStateException(e);
                    }
                }
            }
        }
    }

    private void reachAll(@Nullable Object[] elements, @Nullable String path) {
        for (int i = 0; i < Math.min(elements.length, MAX_OBJECTS); i++) {
            reach(elements[i], path + "[" + i + "]");
        }
    }

    private void reach(@Nullable Object object, String path) {
        if (object != null
                && paths.size() < MAX_OBJECTS
                && path.length() < MAX_LENGTH
                && paths.putIfAbsent(object, path) == null) {
            unexplored.add(object);
        }
    }
}
