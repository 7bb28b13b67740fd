package io.verbena.runtime.buffer;

import io.verbena.mca.Settings;
import io.verbena.platform.jit.Inline;
import io.verbena.platform.memory.Primitives;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.spi.memory.Layout;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Checks that the bytes of a buffer mean to Java what they mean to a datatype. Each throws {@link MpiError}. */
public final class TypeChecks {
    /** In a {@link #kindOf kind}, beside the {@link Primitives}. */
    private static final int FOREIGN_ORDER = Primitives.ALL + 1;

    private static final String UNLESS_MEANT =
            ". If the program means it, set " + BufferDeclarations.TYPE_CHECK.name() + " to 0";

    private final boolean enabled;

    TypeChecks(Settings settings) {
        enabled = settings.get(BufferDeclarations.TYPE_CHECK);
    }

    /** Whether a buffer is a {@code ByteBuffer} whose values are, just now, not in this machine's byte order. */
    @Inline
    public static boolean hasForeignOrder(@Nullable Object buffer) {
        return buffer instanceof ByteBuffer bytes && bytes.order() != ByteOrder.nativeOrder();
    }

    /** All that these checks need to know of a buffer, in a form that can go to other ranks. */
    public static int kindOf(@Nullable Object buffer) {
        return Primitives.heldBy(buffer) | (hasForeignOrder(buffer) ? FOREIGN_ORDER : 0);
    }

    /** Checks that a buffer may hold the primitives of a datatype. */
    public void checkElements(@Nullable Object buffer, Layout type) {
        int held = Primitives.heldBy(buffer);
        if (!holds(held, type.primitives())) {
            String element = elementOf(held);
            throw disagreement(
                    "the buffer is of class "
                            + (buffer instanceof Buffer
                                    ? Character.toUpperCase(element.charAt(0)) + element.substring(1) + "Buffer"
                                    : element + "[]"),
                    held,
                    type);
        }
    }

    /** Checks a buffer whose elements are operands of arithmetic. */
    public void checkOrder(@Nullable Object buffer, Layout type) {
        if (hasForeignOrder(buffer) && isWide(type.primitives())) {
            throw foreignOrder("the buffer");
        }
    }

    /** Does both checks for a rank's window, whose buffer is of a {@link #kindOf kind}. */
    public void checkWindow(int rank, int kind, Layout type, boolean arithmetic) {
        int held = kind & Primitives.ALL;
        if (!holds(held, type.primitives())) {
            throw disagreement("the window of rank " + rank + " holds " + elementOf(held) + "s", held, type);
        }
        if (arithmetic && (kind & FOREIGN_ORDER) != 0 && isWide(type.primitives())) {
            throw foreignOrder("the window of rank " + rank);
        }
    }

    /** Whether {@link #checkWindow} would pass for a datatype of these primitives. */
    public boolean suits(int kind, int primitives, boolean arithmetic) {
        return holds(kind, primitives) && !(arithmetic && (kind & FOREIGN_ORDER) != 0 && isWide(primitives));
    }

    private boolean holds(int held, int primitives) {
        return (primitives & ~held) == 0 || !enabled;
    }

    private boolean isWide(int primitives) {
        return (primitives & ~Primitives.BOOLEAN) != 0 && enabled;
    }

    private static String elementOf(int held) {
        return Primitives.nameOfFirst(held).substring("MPI.".length()).toLowerCase(java.util.Locale.ROOT);
    }

    private static MpiError disagreement(String what, int held, Layout type) {
        return new MpiError(
                ErrorClass.TYPE,
                what + ", but the datatype holds " + Primitives.nameOfFirst(type.primitives() & ~held) + "; use "
                        + Primitives.nameOfFirst(held) + ", or a buffer that suits the datatype" + UNLESS_MEANT);
    }

    private static MpiError foreignOrder(String what) {
        return new MpiError(
                ErrorClass.TYPE,
                what + " is a ByteBuffer that is not in native byte order, so arithmetic would misread its values; call"
                        + " order(ByteOrder.nativeOrder()) before filling it, or make it with MPI.newByteBuffer"
                        + UNLESS_MEANT);
    }
}
