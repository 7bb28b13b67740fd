package io.verbena.runtime.io;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;

/** The {@code MODE_} flags that a file is opened with. Making one checks them. */
record AccessMode(int flags) {
    static final int CREATE = 1;
    static final int RDONLY = 2;
    static final int WRONLY = 4;
    static final int RDWR = 8;
    static final int DELETE_ON_CLOSE = 16;
    static final int EXCL = 64;
    static final int APPEND = 128;
    static final int SEQUENTIAL = 256;

    AccessMode {
        refuseIf(flags < 0 || flags >= 2 * SEQUENTIAL, flags, "has a flag that is no file mode");
        refuseIf(
                Integer.bitCount(flags & (RDONLY | WRONLY | RDWR)) != 1,
                flags,
                "needs exactly one of MODE_RDONLY, MODE_WRONLY and MODE_RDWR");
        refuseIf(
                (flags & RDONLY) != 0 && (flags & (CREATE | EXCL)) != 0,
                flags,
                "has MODE_RDONLY, which does not go with MODE_CREATE or MODE_EXCL");
        refuseIf(
                (flags & RDWR) != 0 && (flags & SEQUENTIAL) != 0,
                flags,
                "has MODE_RDWR, which does not go with MODE_SEQUENTIAL");
    }

    private static void refuseIf(boolean wrong, int flags, String why) {
        if (wrong) {
            throw new MpiError(ErrorClass.AMODE, "the access mode " + flags + " " + why);
        }
    }

    boolean has(int flag) {
        return (flags & flag) != 0;
    }

    void checkAllows(boolean write) {
        if (write && has(RDONLY)) {
            throw new MpiError(ErrorClass.READ_ONLY, "the file was opened with MODE_RDONLY");
        }
        if (!write && has(WRONLY)) {
            throw new MpiError(ErrorClass.ACCESS, "the file was opened with MODE_WRONLY");
        }
    }

    void checkSeekable() {
        if (has(SEQUENTIAL)) {
            throw new MpiError(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "the file was opened with MODE_SEQUENTIAL, so only the shared and ordered calls may be used");
        }
    }
}
