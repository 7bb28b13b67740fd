/** Binds libibverbs, librdmacm and libibumad on 64-bit Linux. Every offset and constant is in {@link io.verbena.btl.openib.binding.VerbsAbi}. */
@NullMarked
package io.verbena.btl.openib.binding;

import org.jspecify.annotations.NullMarked;
