/** Attribute caching: the keys of each kind of handle, their callbacks, and the values that a handle holds. */
@NullMarked
package io.verbena.runtime.attribute;

import org.jspecify.annotations.NullMarked;
