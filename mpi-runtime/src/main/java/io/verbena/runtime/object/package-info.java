/** Messages of Java objects, whose length in bytes the receiver cannot know: how they are serialised, and how they travel. */
@NullMarked
package io.verbena.runtime.object;

import org.jspecify.annotations.NullMarked;
