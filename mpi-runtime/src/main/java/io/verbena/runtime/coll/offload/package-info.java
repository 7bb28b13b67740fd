/** Hands whole collectives to a library, and keeps the promises that it does not. */
@NullMarked
package io.verbena.runtime.coll.offload;

import org.jspecify.annotations.NullMarked;
