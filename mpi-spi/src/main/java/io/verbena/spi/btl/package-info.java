/** The contract of a byte transfer layer (BTL), which moves fragments between peers. Provisional: it may change between releases. */
@NullMarked
package io.verbena.spi.btl;

import org.jspecify.annotations.NullMarked;
