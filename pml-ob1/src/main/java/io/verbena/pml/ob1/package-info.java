/**
 * The PML over BTLs: matching, ordering, the eager and rendezvous protocols, and striping over several modules.
 *
 * <p>{@link io.verbena.pml.ob1.Ob1Pml} is the entry. {@link io.verbena.pml.ob1.Ob1SendRequest} draws the protocols, and
 * {@link io.verbena.pml.ob1.Ob1Header} lists the fragments.
 */
@NullMarked
package io.verbena.pml.ob1;

import org.jspecify.annotations.NullMarked;
