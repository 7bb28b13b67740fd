/** Chooses the ports that a rank uses, and pairs them with a peer's. */
@NullMarked
package io.verbena.btl.openib.select;

import org.jspecify.annotations.NullMarked;
