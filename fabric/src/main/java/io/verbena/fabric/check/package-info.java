/** Finds the faults of forwarding tables, and measures and draws their link loads. */
@NullMarked
package io.verbena.fabric.check;

import org.jspecify.annotations.NullMarked;
