/** A host's processors and memory as the kernel reports them, and where this process is bound. */
@NullMarked
package io.verbena.platform.topology;

import org.jspecify.annotations.NullMarked;
