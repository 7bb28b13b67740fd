/** The kernel's limits on a process, which calls stop short of so that the JVM can go on. */
@NullMarked
package io.verbena.runtime.limit;

import org.jspecify.annotations.NullMarked;
