/** Moves fragments from a process to itself. */
@NullMarked
package io.verbena.btl.self;

import org.jspecify.annotations.NullMarked;
