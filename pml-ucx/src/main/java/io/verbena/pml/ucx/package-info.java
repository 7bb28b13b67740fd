/** The PML that leaves matching and transport to UCX. */
@NullMarked
package io.verbena.pml.ucx;

import org.jspecify.annotations.NullMarked;
