/** The root of the exceptions, which a program may catch. */
@NullMarked
package xdev;

import org.jspecify.annotations.NullMarked;
