/** Files: views, pointers, and the merging of small pieces into large reads and writes. */
@NullMarked
package io.verbena.runtime.io;

import org.jspecify.annotations.NullMarked;
