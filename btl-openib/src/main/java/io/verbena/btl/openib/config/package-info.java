/** The parameters of btl openib, and the grammars of their values and files. */
@NullMarked
package io.verbena.btl.openib.config;

import org.jspecify.annotations.NullMarked;
