/** Registered memory: its limits, and the registering of users' buffers and the transport's own buffers. */
@NullMarked
package io.verbena.btl.openib.memory;

import org.jspecify.annotations.NullMarked;
