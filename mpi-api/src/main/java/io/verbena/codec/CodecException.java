package io.verbena.codec;

import io.verbena.platform.jit.Hot;
import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** A value cannot be encoded or decoded. The message names the class, the way to it, the cause and the fix. */
@Hot(onFirstUse = true)
public final class CodecException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    private static final int MAX_PATH = 200;

    private final String problem;
    private String fix;
    private String path = "";
    private String root = "";

    CodecException(String problem, String fix, @Nullable Throwable cause) {
        super(cause);
        this.problem = problem;
        this.fix = fix;
    }

    /** Refuses an object that neither the codec nor Java's serialisation can write. */
    static CodecException unsendable(Class<?> type) {
        if (type.isHidden()) {
            int end = type.getName().indexOf("$$Lambda");
            return new CodecException(
                    "a lambda of " + (end < 0 ? type.getName() : type.getName().substring(0, end))
                            + " cannot be sent, because its interface is not Serializable",
                    "Give it an interface that extends Serializable, or cast it where it is written, as in ("
                            + (type.getInterfaces().length == 0 ? "Runnable" : type.getInterfaces()[0].getSimpleName())
                            + " & Serializable).",
                    null);
        }
        boolean local = AutoCloseable.class.isAssignableFrom(type) || Thread.class.isAssignableFrom(type);
        return new CodecException(
                "a " + type.getTypeName() + " cannot be sent, because it is neither a record nor Serializable",
                local || type.getClassLoader() == null
                        ? "Send the data from which the receiver can make its own, and keep it out of lambdas and"
                                + " of fields that are not transient."
                        : "Make it a record, let it implement Serializable, or plug in a Serializer.",
                null);
    }

    static CodecException cycle(Class<?> type) {
        return new CodecException(
                "a " + type.getTypeName()
                        + " cannot be sent, because it holds itself and can only be made from finished parts",
                "Break the cycle, or build it from Serializable classes and mutable collections.",
                null);
    }

    static CodecException closed(Class<?> type) {
        return new CodecException(
                "a " + type.getTypeName() + " cannot be sent, because " + type.getModule()
                        + " does not open its package",
                "Add \"opens " + type.getPackageName() + " to io.verbena.mpi;\" to its module-info.java.",
                null);
    }

    static CodecException missingClass(String name, @Nullable Throwable cause) {
        return new CodecException(
                "the message needs class " + name + ", which this rank cannot load",
                "Give every rank the same class path.",
                cause);
    }

    static CodecException otherVersion(String name, @Nullable Throwable cause) {
        return new CodecException(
                "class " + name + " is not the same here as at the sender",
                "Run every rank from the same build.",
                cause);
    }

    static CodecException malformed() {
        return new CodecException(
                "the message is not an encoded value", "Receive it in the way that it was sent.", null);
    }

    /** Adds a step to the front of the path, while the stack unwinds. */
    CodecException at(String step) {
        if (path.length() < MAX_PATH) {
            path = step + path;
        } else if (!path.startsWith("...")) {
            path = "..." + path;
        }
        return this;
    }

    /** Like {@link #at}, for the object whose methods or fields a lambda uses, which its author may not think of as sent. */
    CodecException atThis() {
        if (path.isEmpty()) {
            fix =
                    "The lambda holds it because it uses one of its methods or fields. Make that method static, or copy that"
                            + " field to a local variable first.";
        }
        return at(".this");
    }

    /** Names the class at which the path starts. */
    CodecException in(Class<?> type) {
        root = type.isHidden()
                ? "lambda"
                : type.getTypeName().substring(type.getTypeName().lastIndexOf('.') + 1);
        return this;
    }

    @Override
    public String getMessage() {
        return problem + (path.isEmpty() ? "" : " (at " + root + path + ")") + ". " + fix;
    }
}
