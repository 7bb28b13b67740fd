/** Agreement among processes that may be lost at any moment. It knows no transport, so a simulation can drive it. */
@NullMarked
package io.verbena.runtime.agreement;

import org.jspecify.annotations.NullMarked;
