/** This host's IP addresses, which of them a job may listen on, and the proof that opens a connection. */
@NullMarked
package io.verbena.platform.net;

import org.jspecify.annotations.NullMarked;
