/** Looks into a running rank: its waits, its profile and its flight-recorder events. */
@NullMarked
package io.verbena.runtime.diagnosis;

import org.jspecify.annotations.NullMarked;
