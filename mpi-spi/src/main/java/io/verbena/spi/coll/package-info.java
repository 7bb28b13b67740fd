/** The contract of a library that carries out whole collectives, as UCC does. */
@NullMarked
package io.verbena.spi.coll;

import org.jspecify.annotations.NullMarked;
