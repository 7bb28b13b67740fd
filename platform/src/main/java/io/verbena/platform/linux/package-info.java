/**
 * System calls, shared libraries, and the files through which Linux tells of this host and this process. A component
 * binds its own library with {@code NativeLibrary}.
 */
@NullMarked
package io.verbena.platform.linux;

import org.jspecify.annotations.NullMarked;
