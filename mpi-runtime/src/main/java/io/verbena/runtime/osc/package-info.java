/** One-sided communication: windows, their epochs, and the three ways of reaching their memory. */
@NullMarked
package io.verbena.runtime.osc;

import org.jspecify.annotations.NullMarked;
