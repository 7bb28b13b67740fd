package io.verbena.runtime.progress;

import java.util.Objects;

/**
 * A call from the application into the library.
 *
 * @param call the name of the public method, such as {@code recv}; empty if the stack is outside the library
 * @param caller such as {@code Heat.step(Heat.java:52)}
 */
public record CallSite(String call, String caller) {
    /** The outermost call into the library on this thread's stack. */
    public static CallSite here() {
        return of(new Throwable().getStackTrace());
    }

    /** Outside the library, the caller is the innermost frame that is not the JDK's. */
    public static CallSite of(StackTraceElement[] stack) {
        int entry = stack.length - 1;
        while (entry >= 0 && !isApi(stack[entry].getClassName())) {
            entry--;
        }
        int caller = entry + 1;
        while (caller < stack.length - 1 && isJdk(stack[caller])) {
            caller++;
        }
        return new CallSite(
                entry < 0 ? "" : stack[entry].getMethodName(),
                caller < stack.length ? describe(stack[caller]) : "an unknown place");
    }

    /** Whether a class is one of package {@code mpi}, or a communicator of package {@code io.verbena}. */
    public static boolean isApi(String className) {
        return (className.startsWith("mpi.") && className.lastIndexOf('.') == "mpi".length())
                || className.equals("io.verbena.Communicator")
                || className.equals("io.verbena.World");
    }

    private static boolean isJdk(StackTraceElement frame) {
        String module = frame.getModuleName();
        return module != null && (module.startsWith("java.") || module.startsWith("jdk."));
    }

    private static String describe(StackTraceElement frame) {
        String name = frame.getClassName();
        return name.substring(name.lastIndexOf('.') + 1) + "." + frame.getMethodName() + "("
                + Objects.requireNonNullElse(frame.getFileName(), "unknown source")
                + (frame.getLineNumber() > 0 ? ":" + frame.getLineNumber() : "") + ")";
    }

    @Override
    public String toString() {
        return call + " at " + caller;
    }
}
