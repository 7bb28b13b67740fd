/** The component of last resort, which has a plain algorithm for every call. */
@NullMarked
package io.verbena.runtime.coll.basic;

import org.jspecify.annotations.NullMarked;
