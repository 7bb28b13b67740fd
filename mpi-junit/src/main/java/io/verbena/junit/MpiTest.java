package io.verbena.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.ClassTemplate;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Runs a test class as one MPI job. Every rank runs each test, between {@code Init} and {@code Finalize}, and no rank
 * starts a test before all have finished the last. A test fails if it fails on any rank; the tests after it then get a
 * new job. A test or lifecycle method may take the {@link io.verbena.World} as a parameter.
 *
 * <p>Tests and lifecycle methods run in the ranks alone. Constructors, field initializers and the sources of
 * parameterized tests run in JUnit's own JVM too, so they must make no MPI call.
 */
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@ClassTemplate
@Execution(ExecutionMode.SAME_THREAD)
@ExtendWith(MpiExtension.class)
@SuppressWarnings("exports") // JUnit makes the extension; a test never names it.
public @interface MpiTest {
    /** The size of the job. With several sizes, the class runs once at each. */
    int[] ranks() default 2;

    /** MCA settings, each as {@code name=value}. They beat those of a {@link Launch}. */
    String[] mca() default {};

    /** Options for the ranks' JVMs, such as {@code -Xmx256m}. */
    String[] jvmOptions() default {};

    /** Whether MPI starts at {@code THREAD_MULTIPLE}, not {@code THREAD_FUNNELED}. */
    boolean threadMultiple() default false;

    /** How long one test may take. After that it fails, with the stack of each rank that has not finished. */
    int timeoutSeconds() default 120;

    /** The ways to launch the job. The class runs once in each. */
    Class<? extends Launches> launches() default Launches.OnThisHost.class;
}
