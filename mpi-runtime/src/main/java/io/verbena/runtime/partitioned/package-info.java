/** Sends and receives whose buffer is divided into partitions that travel one by one. */
@NullMarked
package io.verbena.runtime.partitioned;

import org.jspecify.annotations.NullMarked;
