/** The algorithms over messages. Each writes one rank's steps to a lane, for any number of ranks, and leaves messages open only on data that later steps may read but not write. */
@NullMarked
package io.verbena.runtime.coll.algorithm;

import org.jspecify.annotations.NullMarked;
