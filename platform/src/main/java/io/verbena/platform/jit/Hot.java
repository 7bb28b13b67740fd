package io.verbena.platform.jit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a method of the message path. Left alone, the JVM would interpret it, compile it with profiling, and soon compile
 * it again with C2, all on cores that the ranks fill. From the AOT cache it instead compiles a marked method while the
 * rank starts, without profiling, and leaves C2 out until that pays.
 *
 * <p>Each mark adds to every job's start-up. A method of up to 35 bytes that C1 inlines into marked ones needs none, but
 * its class must be initialised by then, which a mark on the class sees to.
 */
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Hot {
    /** Whether the method is never inlined, so that C2 compiles it once and not again inside each caller. */
    boolean apart() default false;

    /**
     * On a class: that it is initialised only when a program first uses it. Marked methods that refer to it are compiled
     * then, and so cost nothing to a program that does not.
     */
    boolean onFirstUse() default false;
}
