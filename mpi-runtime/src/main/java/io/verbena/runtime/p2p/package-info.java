/** Sends, receives and probes on a communicator. */
@NullMarked
package io.verbena.runtime.p2p;

import org.jspecify.annotations.NullMarked;
