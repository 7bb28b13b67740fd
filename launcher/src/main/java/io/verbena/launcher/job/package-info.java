/**
 * mpirun's own side of a job. {@code JobStateMachine} directs the daemons and judges the end, as Open MPI's state machine
 * and errmgr do. The rest forwards input, output and signals, preloads files, and serves spawns and published names.
 */
@NullMarked
package io.verbena.launcher.job;

import org.jspecify.annotations.NullMarked;
