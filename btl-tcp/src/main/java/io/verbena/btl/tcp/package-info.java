/**
 * The BTL that moves fragments over TCP sockets. {@code TcpComponent} declares it, and {@code TcpBtl} draws how its
 * classes fit. There is a {@code TcpEndpoint} for each peer, with a {@code TcpLink} for each connection to it.
 */
@NullMarked
package io.verbena.btl.tcp;

import org.jspecify.annotations.NullMarked;
