/** Computes forwarding tables. */
@NullMarked
package io.verbena.fabric.route;

import org.jspecify.annotations.NullMarked;
