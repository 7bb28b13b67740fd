/** Who drives the components, and how a thread waits. */
@NullMarked
package io.verbena.runtime.progress;

import org.jspecify.annotations.NullMarked;
