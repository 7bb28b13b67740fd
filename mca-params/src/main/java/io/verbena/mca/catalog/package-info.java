/** Everything that is declared on a class path, and the checking and listing of settings against it. */
@NullMarked
package io.verbena.mca.catalog;

import org.jspecify.annotations.NullMarked;
