/** Messages that say what they hold and how much, so that a receive can size itself and check the class. */
@NullMarked
package io.verbena.runtime.value;

import org.jspecify.annotations.NullMarked;
