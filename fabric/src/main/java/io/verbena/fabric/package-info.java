/** The command bin/fabric. */
@NullMarked
package io.verbena.fabric;

import org.jspecify.annotations.NullMarked;
