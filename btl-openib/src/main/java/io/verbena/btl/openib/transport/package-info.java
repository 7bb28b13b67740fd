/**
 * Moves fragments and RDMA operations over connected queue pairs, and round the paths that fail.
 *
 * <p>As in Open MPI, there is an {@code OpenibBtl} for each port, an {@code OpenibProc} for each peer, and an
 * {@code OpenibEndpoint} for each path between the two. A path in use has an {@code OpenibConnection}: a queue pair and a
 * {@code CreditChannel} for each receive queue, and one more channel for eager RDMA. {@code OpenibTransport} polls them.
 */
@NullMarked
package io.verbena.btl.openib.transport;

import org.jspecify.annotations.NullMarked;
