/** An InfiniBand subnet and its forwarding tables. */
@NullMarked
package io.verbena.fabric.model;

import org.jspecify.annotations.NullMarked;
