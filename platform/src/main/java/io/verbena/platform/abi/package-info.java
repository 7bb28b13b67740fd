/** The constants and structure layouts of Linux's C headers, for x86-64 and aarch64. */
@NullMarked
package io.verbena.platform.abi;

import org.jspecify.annotations.NullMarked;
