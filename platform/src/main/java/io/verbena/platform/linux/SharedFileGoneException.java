package io.verbena.platform.linux;

import io.verbena.mca.VerbenaException;
import java.io.IOException;

/** A {@link SharedFile} cannot be opened, most likely because its creator has ended. */
public final class SharedFileGoneException extends VerbenaException {
    private static final long serialVersionUID = 1L;

    SharedFileGoneException(String handle, IOException cause) {
        super(
                "cannot open another rank's shared memory at " + handle + ": " + cause.getMessage(),
                "That rank has ended, or runs as another user. For several users, use --mca btl ^sm.",
                cause);
    }
}
