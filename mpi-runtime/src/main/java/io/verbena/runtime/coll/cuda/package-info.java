/** Collectives on GPU buffers, staged through host memory by the CUDA driver API. */
@NullMarked
package io.verbena.runtime.coll.cuda;

import org.jspecify.annotations.NullMarked;
