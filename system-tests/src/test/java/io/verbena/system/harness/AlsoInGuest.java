package io.verbena.system.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Adds the rows of {@link EveryTransport} that run in the RDMA guest. The guest is emulated, and a job takes long to start
 * there: mark only classes of four ranks that set no {@code mca} and no {@code jvmOptions}, which all share one.
 */
@Inherited
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface AlsoInGuest {}
