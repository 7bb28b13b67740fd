/** The cache of registered buffers, for every transport that has to pin memory. */
@NullMarked
package io.verbena.spi.rcache;

import org.jspecify.annotations.NullMarked;
