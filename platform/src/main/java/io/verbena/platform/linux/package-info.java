/** System calls, and the files through which Linux tells of this host and this process. */
@NullMarked
package io.verbena.platform.linux;

import org.jspecify.annotations.NullMarked;
