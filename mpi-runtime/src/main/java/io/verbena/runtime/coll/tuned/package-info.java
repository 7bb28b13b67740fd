/** The established algorithms, chosen by the sizes of message and communicator, by a parameter or by a rules file. */
@NullMarked
package io.verbena.runtime.coll.tuned;

import org.jspecify.annotations.NullMarked;
