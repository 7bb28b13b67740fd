package io.verbena.codec;

import io.verbena.platform.jit.Hot;
import io.verbena.runtime.object.ApplicationClasses;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the shape that a description in a message means, and remembers the latest ones. */
@Hot(onFirstUse = true)
final class KnownShapes {
    private static final int SLOTS = 64;

    private final @Nullable ClassLoader loader;
    private final byte[][] descriptions = new byte[SLOTS][];
    private final ClassShape[] shapes = new ClassShape[SLOTS];
    private @Nullable ClassLoader threadsLoader;

    KnownShapes(@Nullable ClassLoader loader) {
        this.loader = loader;
    }

    /** The loader to ask first. A thread that the application did not make has the system's, which tells nothing. */
    @SuppressWarnings("ReferenceEquality")
    @Nullable
    ClassLoader loader() {
        ClassLoader own = Thread.currentThread().getContextClassLoader();
        return own == null || own == ClassLoader.getSystemClassLoader() ? loader : own;
    }

    @SuppressWarnings("ReferenceEquality")
    @Hot
    ClassShape find(byte[] bytes, int start, int length) throws ReflectiveOperationException {
        if (length == 0) {
            throw CodecException.malformed();
        }
        ClassLoader own = Thread.currentThread().getContextClassLoader();
        if (own != threadsLoader) {
            threadsLoader = own;
            Arrays.fill(descriptions, null);
        }
        // A description ends with its own hash.
        int end = start + length;
        int slot = (bytes[end - 1] + 16 * bytes[Math.max(start, end - 2)]) & (SLOTS - 1);
        byte[] known = descriptions[slot];
        if (known == null || !Arrays.equals(known, 0, known.length, bytes, start, end)) {
            byte[] description = Arrays.copyOfRange(bytes, start, end);
            shapes[slot] = resolve(description);
            descriptions[slot] = description;
        }
        return shapes[slot];
    }

    private ClassShape resolve(byte[] description) throws ReflectiveOperationException {
        String[] lines = new String(description, StandardCharsets.UTF_8).split("\n", -1);
        Class<?> type = ApplicationClasses.find(lines[0], loader());
        if (type == null) {
            throw CodecException.missingClass(lines[0], null);
        }
        if (lines.length > 2) {
            return LambdaShape.described(type, lines);
        }
        ClassShape shape = ClassShape.of(type);
        if (shape == null && type.isRecord() && !ClassShape.isOpen(type)) {
            throw CodecException.closed(type);
        }
        if (shape == null || !Arrays.equals(shape.description(shape), description)) {
            throw CodecException.otherVersion(lines[0], null);
        }
        return shape;
    }
}
