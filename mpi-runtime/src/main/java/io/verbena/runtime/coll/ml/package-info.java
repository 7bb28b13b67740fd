/** Hierarchical collectives: {@code sbgp} forms the subgroups of each level, and {@code bcol} gives their steps. */
@NullMarked
package io.verbena.runtime.coll.ml;

import org.jspecify.annotations.NullMarked;
