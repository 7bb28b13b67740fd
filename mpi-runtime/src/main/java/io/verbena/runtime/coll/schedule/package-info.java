/** A collective as a program of sends, receives, copies and waits, and the machine that runs it. */
@NullMarked
package io.verbena.runtime.coll.schedule;

import org.jspecify.annotations.NullMarked;
