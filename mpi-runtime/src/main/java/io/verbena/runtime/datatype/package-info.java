/** Datatypes: their bounds, their signatures, and the copying of their bytes. */
@NullMarked
package io.verbena.runtime.datatype;

import org.jspecify.annotations.NullMarked;
