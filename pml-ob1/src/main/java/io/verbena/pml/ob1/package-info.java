/** Matching, ordering and the eager and rendezvous protocols, over any mix of BTLs. */
@NullMarked
package io.verbena.pml.ob1;

import org.jspecify.annotations.NullMarked;
