/** What tells the JIT compiler about the message path before a program has run it. */
@NullMarked
package io.verbena.platform.jit;

import org.jspecify.annotations.NullMarked;
