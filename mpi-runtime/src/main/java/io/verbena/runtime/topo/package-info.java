/** Virtual topologies: grids, graphs and distributed graphs over a communicator's ranks. */
@NullMarked
package io.verbena.runtime.topo;

import org.jspecify.annotations.NullMarked;
