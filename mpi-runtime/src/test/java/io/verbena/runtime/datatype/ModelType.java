package io.verbena.runtime.datatype;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/** A type map beside the standard's own picture of it: a list of every primitive with its displacement. */
record ModelType(TypeMap map, List<Entry> entries, long lower, long upper, boolean resized) {
    record Entry(long offset, int size, int swapWidth) {}

    private record Placed(ModelType type, long offset) {}

    long extent() {
        return upper - lower;
    }

    static ModelType random(Random random, int depth) {
        if (depth == 0) {
            return of(List.of(Predefined.values()).get(random.nextInt(Predefined.values().length)));
        }
        ModelType old = random(random, depth - 1);
        int count = random.nextInt(12) == 0 ? 0 : 1 + random.nextInt(4);
        List<Placed> copies = new ArrayList<>();
        return switch (random.nextInt(5)) {
            case 0 -> {
                int length = random.nextInt(8) == 0 && depth == 1 ? 70 : random.nextInt(4);
                long stride = random.nextBoolean() ? random.nextInt(-4, 5) * old.extent() : random.nextInt(-60, 60);
                for (int i = 0; i < count; i++) {
                    place(copies, old, length, i * stride);
                }
                yield union(TypeMaps.vector(count, length, stride, old.map), copies);
            }
            case 1 -> {
                place(copies, old, count, 0);
                yield union(TypeMaps.contiguous(count, old.map), copies);
            }
            case 2 -> {
                long lower = random.nextInt(-8, 8);
                long extent = random.nextInt(-16, 64);
                yield new ModelType(TypeMaps.resized(old.map, lower, extent), old.entries, lower, lower + extent, true);
            }
            default -> {
                boolean struct = random.nextBoolean();
                long[] lengths = random.longs(count, 0, 3).toArray();
                long[] offsets = new long[count];
                TypeMap[] maps = new TypeMap[count];
                long next = 0;
                for (int i = 0; i < count; i++) {
                    ModelType part = struct ? random(random, random.nextInt(depth)) : old;
                    offsets[i] = random.nextInt(3) == 0 ? random.nextInt(-50, 100) : next + 8L * random.nextInt(2);
                    next = offsets[i] + lengths[i] * part.extent();
                    maps[i] = part.map;
                    place(copies, part, lengths[i], offsets[i]);
                }
                yield union(
                        struct ? TypeMaps.struct(lengths, offsets, maps) : TypeMaps.indexed(lengths, offsets, old.map),
                        copies);
            }
        };
    }

    private static ModelType of(Predefined type) {
        Predefined value = type.pairValue();
        if (value == null) {
            return new ModelType(
                    TypeMap.of(type),
                    List.of(new Entry(0, type.size(), type.base().size())),
                    0,
                    type.size(),
                    false);
        }
        int half = Math.max(4, value.size());
        return new ModelType(
                TypeMap.of(type),
                List.of(new Entry(0, value.size(), value.size()), new Entry(half, 4, 4)),
                0,
                2L * half,
                false);
    }

    private static void place(List<Placed> copies, ModelType type, long length, long offset) {
        for (int i = 0; i < length; i++) {
            copies.add(new Placed(type, offset + i * type.extent()));
        }
    }

    private static ModelType union(TypeMap map, List<Placed> copies) {
        List<Entry> entries = copies.stream()
                .flatMap(c -> c.type.entries.stream().map(e -> new Entry(c.offset + e.offset, e.size, e.swapWidth)))
                .toList();
        boolean resized = copies.stream().anyMatch(c -> c.type.resized);
        List<Placed> bounding = copies.stream()
                .filter(c -> resized ? c.type.resized : !c.type.entries.isEmpty())
                .toList();
        long lower =
                bounding.stream().mapToLong(c -> c.offset + c.type.lower).min().orElse(0);
        long upper =
                bounding.stream().mapToLong(c -> c.offset + c.type.upper).max().orElse(0);
        int alignment = entries.stream().mapToInt(Entry::swapWidth).max().orElse(1);
        while (!resized && (upper - lower) % alignment != 0) {
            upper++;
        }
        return new ModelType(map, entries, lower, upper, resized);
    }

    /** The offset of each byte of the packed stream. */
    long[] offsets(int count) {
        return LongStream.range(0, count)
                .flatMap(i -> entries.stream()
                        .flatMapToLong(e -> LongStream.range(0, e.size).map(b -> i * extent() + e.offset + b)))
                .toArray();
    }
}
