/** The {@code bcol} framework: the steps that one subgroup of a hierarchy takes, over shared memory or messages. */
@NullMarked
package io.verbena.runtime.coll.bcol;

import org.jspecify.annotations.NullMarked;
