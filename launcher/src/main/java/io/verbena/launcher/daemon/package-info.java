/** What runs on every host of a job: it starts ranks and further daemons, and serves PMI. */
@NullMarked
package io.verbena.launcher.daemon;

import org.jspecify.annotations.NullMarked;
