/** This host's IP addresses, and which of them a job may listen on. */
@NullMarked
package io.verbena.platform.net;

import org.jspecify.annotations.NullMarked;
