/**
 * The BTL between the processes of one host, which Open MPI calls vader.
 *
 * <p>Each rank owns one segment of shared memory ({@link io.verbena.btl.sm.SmSegmentLayout}). It writes to a peer through
 * a {@link io.verbena.btl.sm.SmRing} there, which it first announces in the peer's
 * {@link io.verbena.btl.sm.SmConnectQueue}. Long messages between native buffers are copied by the kernel instead.
 */
@NullMarked
package io.verbena.btl.sm;

import org.jspecify.annotations.NullMarked;
