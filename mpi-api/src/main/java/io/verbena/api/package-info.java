/** What the public packages share and do not show: the one runtime of this process. */
@NullMarked
package io.verbena.api;

import org.jspecify.annotations.NullMarked;
