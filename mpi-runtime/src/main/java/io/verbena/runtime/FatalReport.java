package io.verbena.runtime;

import io.verbena.runtime.progress.CallSite;

/** The message with which {@code ERRORS_ARE_FATAL} ends a job. */
final class FatalReport {
    private static final int MOST_FRAMES = 30;

    private FatalReport() {}

    static String of(Object handle, Exception error, String fix) {
        StackTraceElement[] stack = error.getStackTrace();
        int call = 0;
        while (call + 1 < stack.length && CallSite.isApi(stack[call + 1].getClassName())) {
            call++;
        }
        StringBuilder text = new StringBuilder()
                .append(stack.length == 0 ? "a call" : stack[call].getMethodName())
                .append(" failed on ")
                .append(handle)
                .append(": ")
                .append(error.getMessage());
        for (int frame = call + 1; frame < Math.min(stack.length, call + 1 + MOST_FRAMES); frame++) {
            text.append("\n\tat ").append(stack[frame]);
        }
        if (error.getCause() != null) {
            text.append("\n  Cause: ").append(error.getCause());
        }
        return text.append("\n  Fix:   ").append(fix).toString();
    }
}
