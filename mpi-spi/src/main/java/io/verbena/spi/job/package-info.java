/** This process, its job and its peers, and how they find one another. */
@NullMarked
package io.verbena.spi.job;

import org.jspecify.annotations.NullMarked;
