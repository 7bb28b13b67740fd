/** The files of ibnetdiscover and OpenSM. */
@NullMarked
package io.verbena.fabric.text;

import org.jspecify.annotations.NullMarked;
