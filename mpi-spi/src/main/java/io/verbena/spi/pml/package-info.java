/** The contract of a point-to-point messaging layer (PML), which matches messages to receives. Provisional: it may change between releases. */
@NullMarked
package io.verbena.spi.pml;

import org.jspecify.annotations.NullMarked;
