/** This host's IP addresses, and which of them a job may listen on. */
@NullMarked
package io.verbena.spi.net;

import org.jspecify.annotations.NullMarked;
