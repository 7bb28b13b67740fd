/** Binds libucc. The runtime declares {@code coll ucc}, and loads this only for a job that asks for it. */
@NullMarked
package io.verbena.coll.ucc;

import org.jspecify.annotations.NullMarked;
