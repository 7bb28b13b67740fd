/** Connects the queue pairs of a path, by an exchange of datagrams or through rdmacm. */
@NullMarked
package io.verbena.btl.openib.connect;

import org.jspecify.annotations.NullMarked;
