/** The BTL that moves fragments over TCP sockets. */
@NullMarked
package io.verbena.btl.tcp;

import org.jspecify.annotations.NullMarked;
