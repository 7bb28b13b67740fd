/** Joins jobs that were started apart: ports, spawning, and published names. */
@NullMarked
package io.verbena.runtime.dynamic;

import org.jspecify.annotations.NullMarked;
