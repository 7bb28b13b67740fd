/** What btl openib itself costs, on a device that costs nothing. */
@NullMarked
package io.verbena.bench.openib;

import org.jspecify.annotations.NullMarked;
