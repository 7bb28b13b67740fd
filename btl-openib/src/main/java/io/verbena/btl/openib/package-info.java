/** Declares and opens btl openib, which moves bytes over InfiniBand, RoCE and iWARP. */
@NullMarked
package io.verbena.btl.openib;

import org.jspecify.annotations.NullMarked;
