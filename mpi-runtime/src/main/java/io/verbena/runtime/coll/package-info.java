/** Collective operations: the calls, their order on a communicator, and the choice of a component for each. */
@NullMarked
package io.verbena.runtime.coll;

import org.jspecify.annotations.NullMarked;
