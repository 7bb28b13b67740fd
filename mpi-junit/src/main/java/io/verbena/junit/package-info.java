/** Runs a JUnit class as an MPI job. Start at {@link io.verbena.junit.MpiTest}. */
@NullMarked
package io.verbena.junit;

import org.jspecify.annotations.NullMarked;
