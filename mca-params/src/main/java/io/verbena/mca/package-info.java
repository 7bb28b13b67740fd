/** The Modular Component Architecture: typed parameters, the sources of their values, and component selection. */
@NullMarked
package io.verbena.mca;

import org.jspecify.annotations.NullMarked;
