/** What {@code bench/reorder} runs. */
@NullMarked
package io.verbena.bench.reorder;

import org.jspecify.annotations.NullMarked;
