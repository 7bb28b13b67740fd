/** Groups and communicators, and the making of new ones. */
@NullMarked
package io.verbena.runtime.comm;

import org.jspecify.annotations.NullMarked;
