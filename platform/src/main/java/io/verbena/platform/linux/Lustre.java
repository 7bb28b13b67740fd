package io.verbena.platform.linux;

import io.verbena.platform.abi.Linux;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Sets how a new file is striped. The numbers are those of Lustre's {@code lustre_user.h}. */
public final class Lustre {
    /** Added to the flags of an open, it leaves a new file without stripes. It means nothing to other file systems. */
    public static final int O_LOV_DELAY_CREATE = Linux.O_NOCTTY | Linux.FASYNC;

    /** A stripe's size is a multiple of this. */
    public static final int STRIPE_GRAIN = 1 << 16;

    public static final int LOV_MAX_STRIPE_COUNT = 2000;

    private static final long LL_SUPER_MAGIC = 0x0BD00BD0;
    private static final long LL_IOC_LOV_SETSTRIPE = 0x4008669A;
    private static final int LOV_USER_MAGIC_V1 = 0x0BD10BD0;
    private static final int LOV_PATTERN_RAID0 = 1;

    /** Lustre writes the layout back, with so many bytes for each stripe. */
    private static final int OBJECT_BYTES = 24;

    private Lustre() {}

    public static boolean holds(int descriptor) {
        return PosixFile.fileSystemType(descriptor) == LL_SUPER_MAGIC;
    }

    /**
     * Returns minus {@code errno} if it fails, as it does with {@code EEXIST} for a file that has its stripes.
     *
     * @param size of a stripe, or 0 for the folder's default
     * @param count how many targets hold the file; 0 for the default, and -1 for all
     * @param first the first target, or -1 for any
     */
    public static int setStripes(int descriptor, int size, int count, int first) {
        return NativeLibrary.LIBC.status("ioctl", descriptor, LL_IOC_LOV_SETSTRIPE, layout(size, count, first));
    }

    /** A {@code struct lov_user_md_v1}. */
    private static byte[] layout(int size, int count, int first) {
        return ByteBuffer.allocate(32 + LOV_MAX_STRIPE_COUNT * OBJECT_BYTES)
                .order(ByteOrder.nativeOrder())
                .putInt(LOV_USER_MAGIC_V1)
                .putInt(LOV_PATTERN_RAID0)
                .putLong(0)
                .putLong(0)
                .putInt(size)
                .putShort((short) count)
                .putShort((short) first)
                .array();
    }
}
