/** What a rank tells mpirun about itself: where it is stuck, and where its time and bytes went. */
@NullMarked
package io.verbena.platform.report;

import org.jspecify.annotations.NullMarked;
