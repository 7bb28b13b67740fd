package io.verbena;

import io.verbena.codec.CodecException;
import io.verbena.codec.ValueCodec;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The reply to a task that has failed. Beside the exception it has its text and stack, which arrive even if the exception
 * cannot be written here or read there.
 *
 * @param encoded the exception in Java's serialisation, whatever serializer is plugged in
 * @param cause given only if there is no encoding
 */
@SuppressWarnings("ArrayRecordComponent")
record PoolFailure(
        String text,
        Frame[] stack,
        byte @Nullable [] encoded,
        @Nullable PoolFailure cause) {
    private static final int MOST_CAUSES = 8;

    record Frame(String type, String method, @Nullable String file, int line) {}

    /** For an exception of the task's own. */
    static PoolFailure of(Throwable thrown) {
        return of(thrown, MOST_CAUSES);
    }

    /** For a task or a result that cannot travel. */
    static PoolFailure because(String what, Throwable problem) {
        Throwable cause = problem.getCause();
        return new PoolFailure(
                what + ": " + problem.getMessage(), new Frame[0], null, cause == null ? null : of(cause));
    }

    private static PoolFailure of(Throwable thrown, int causes) {
        Frame[] stack = Arrays.stream(thrown.getStackTrace())
                .map(at -> new Frame(at.getClassName(), at.getMethodName(), at.getFileName(), at.getLineNumber()))
                .toArray(Frame[]::new);
        ValueCodec codec = new ValueCodec(null);
        try {
            int end = codec.write(thrown, 0);
            return new PoolFailure(textOf(thrown), stack, Arrays.copyOf(codec.bytes(), end), null);
        } catch (CodecException e) {
            Throwable cause = thrown.getCause();
            return new PoolFailure(
                    textOf(thrown) + "\n  The exception itself stays there: " + e.getMessage(),
                    stack,
                    null,
                    cause == null || causes == 0 ? null : of(cause, causes - 1));
        }
    }

    private static String textOf(Throwable thrown) {
        try {
            return thrown.toString();
        } catch (RuntimeException e) {
            return thrown.getClass().getName();
        }
    }

    Throwable toThrowable(int rank) {
        String where = "the task failed on rank " + rank;
        String note = "";
        if (encoded != null) {
            try {
                Throwable thrown =
                        (Throwable) Objects.requireNonNull(new ValueCodec(null).read(encoded, 0, encoded.length));
                TaskFailedException origin = new TaskFailedException(where, rank, null);
                origin.setStackTrace(new StackTraceElement[0]);
                thrown.addSuppressed(origin);
                if (thrown.getSuppressed().length == 0) {
                    // An error that the JVM has made, as for a full heap, takes no suppressed exception.
                    StackTraceElement[] frames =
                            Arrays.copyOf(thrown.getStackTrace(), thrown.getStackTrace().length + 1);
                    frames[frames.length - 1] =
                            new StackTraceElement(Pool.class.getName(), "run", "on rank " + rank, -1);
                    thrown.setStackTrace(frames);
                }
                return thrown;
            } catch (CodecException e) {
                note = "\n  The exception itself cannot be read: " + e.getMessage();
            }
        }
        return withStack(new TaskFailedException(
                where + ": " + text + note, rank, cause == null ? null : cause.toThrowable(rank)));
    }

    private Throwable withStack(Throwable failure) {
        failure.setStackTrace(Arrays.stream(stack)
                .map(at -> new StackTraceElement(at.type(), at.method(), at.file(), at.line()))
                .toArray(StackTraceElement[]::new));
        return failure;
    }
}
