/** What the components that load UCX have in common, since they do not see one another. */
@NullMarked
package io.verbena.spi.ucx;

import org.jspecify.annotations.NullMarked;
