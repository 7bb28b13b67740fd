/** What it costs to launch and wire up a job, with real ranks and with simulated ones. */
@NullMarked
package io.verbena.bench.launch;

import org.jspecify.annotations.NullMarked;
