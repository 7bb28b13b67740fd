package io.verbena.runtime.p2p;

import io.verbena.platform.jit.Hot;

/** When a send counts as done. A ready send is a standard one here. */
@Hot
public enum SendMode {
    /** When the buffer may be reused. */
    STANDARD,
    /** At once, within the room that the user has attached. */
    BUFFERED,
    /** When a receive has matched it, too. */
    SYNCHRONOUS
}
