/** Chooses which process plays which node of a topology, so that heavy edges stay within a host and a socket. */
@NullMarked
package io.verbena.runtime.topo.reorder;

import org.jspecify.annotations.NullMarked;
