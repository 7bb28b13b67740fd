/** Turns the words that name a program into the command that runs it. */
@NullMarked
package io.verbena.launcher.program;

import org.jspecify.annotations.NullMarked;
