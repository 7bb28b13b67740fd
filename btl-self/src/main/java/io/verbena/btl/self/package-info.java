/** The BTL from a process to itself. A fragment is copied to a buffer, and delivered by the next poll. */
@NullMarked
package io.verbena.btl.self;

import org.jspecify.annotations.NullMarked;
