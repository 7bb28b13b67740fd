package io.verbena.spi.rcache;

import org.jspecify.annotations.Nullable;

/** What pins memory for a {@link RegistrationCache}: a device, or a library that stands for several. */
public interface Registrar {
    /** A range that stays pinned until it is closed. */
    interface Pinned {
        /** What names it in this process's own transfers. */
        long localKey();

        /** What a peer names it by, where that is a number. */
        long remoteKey();

        void close();
    }

    /** Returns null if the memory cannot be pinned, for whatever reason. */
    @Nullable
    Pinned pin(long address, long length, boolean writable);
}
