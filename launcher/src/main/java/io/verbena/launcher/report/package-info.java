/** Turns what the ranks report into a text on a stuck job, or a profile page. */
@NullMarked
package io.verbena.launcher.report;

import org.jspecify.annotations.NullMarked;
