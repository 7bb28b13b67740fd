/** The {@code sbgp} framework: ways to divide ranks into the subgroups of one level of a hierarchy. */
@NullMarked
package io.verbena.runtime.coll.sbgp;

import org.jspecify.annotations.NullMarked;
