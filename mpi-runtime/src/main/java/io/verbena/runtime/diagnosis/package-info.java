/** Looks into a running rank: its waits, what it leaves unfinished, and its flight-recorder events. */
@NullMarked
package io.verbena.runtime.diagnosis;

import org.jspecify.annotations.NullMarked;
