package io.verbena.runtime.diagnosis;

import io.verbena.runtime.progress.CallSite;
import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.Set;

/**
 * Whether a call is made on an exception's way up the stack, as from a {@code finally} block or the end of a
 * try-with-resources. No API tells, but compilers give that way a copy of the code, so each frame's position does.
 */
enum Unwinding {
    /** No exception is known to be on its way. */
    NONE,
    /** One is, and some frame may catch it. */
    CATCHABLE,
    /** One is, and it will end the thread. */
    FATAL;

    /** Of the application's call that this thread is in. */
    static Unwinding here() {
        List<StackFrame> frames = StackWalker.getInstance(
                        Set.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_REFLECT_FRAMES))
                .walk(stream -> stream.dropWhile(frame -> !CallSite.isApi(frame.getClassName()))
                        .dropWhile(frame -> CallSite.isApi(frame.getClassName()))
                        .toList());
        Unwinding found = NONE;
        for (StackFrame frame : frames) {
            ControlFlow flow = ControlFlow.of(frame);
            int call = frame.getByteCodeIndex();
            if (found == NONE && flow != null && flow.leadsToRethrow(call)) {
                found = FATAL;
            }
            if (found == FATAL && (flow == null || flow.mayCatchAt(call))) {
                return CATCHABLE;
            }
        }
        return found;
    }
}
