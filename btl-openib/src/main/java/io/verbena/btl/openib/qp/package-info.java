/** Makes the queue pairs of a connection: reliable ones of its own (RC), or a share of one for a whole host (XRC). */
@NullMarked
package io.verbena.btl.openib.qp;

import org.jspecify.annotations.NullMarked;
