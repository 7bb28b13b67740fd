package io.verbena.runtime.io;

import io.verbena.mca.Declarations;
import io.verbena.mca.Framework;
import io.verbena.mca.Param;
import java.util.List;

/** Declares the {@code io} framework. */
public final class IoDeclarations implements Declarations {
    static final long SMALLEST_BUFFER = 16;
    static final long LARGEST_BUFFER = 1 << 30;

    static final Framework<IoComponent> IO =
            Framework.of("io", IoComponent.class, "Ways to read and write a file collectively.");

    static final Param<Long> BUFFER_SIZE = Param.size("io_base_buffer_size")
            .defaultValue("1m")
            .range(SMALLEST_BUFFER, LARGEST_BUFFER)
            .level(4)
            .synonym("io_ompio_bytes_per_agg")
            .help(
                    "Bytes of a file that a rank assembles at a time from small pieces. On a parallel file system, use a multiple of the stripe size. The hint cb_buffer_size overrides it.");

    static final Param<Integer> AGGREGATORS = Param.integer("io_base_aggregators")
            .defaultValue(16)
            .range(1, 1_000_000)
            .level(4)
            .help(
                    "Most ranks that access the file in a collective call with interleaved pieces. The hint cb_nodes overrides it.");

    static final Param<Long> SMALL_PIECE = Param.size("io_base_small_piece")
            .defaultValue("16k")
            .range("0", "1g")
            .level(5)
            .help(
                    "Pieces of a file are merged if on average they start at most this far apart. 0 accesses each by itself.");

    static final Param<Boolean> LOCKS = Param.bool("io_base_locks")
            .defaultValue(true)
            .level(5)
            .help(
                    "Lock the range of a file that is being written or, on NFS, read. Atomic mode, the hint romio_ds_write and NFS from several hosts need that.");

    /** Called by {@link java.util.ServiceLoader}. */
    public IoDeclarations() {}

    @Override
    public List<Framework<?>> frameworks() {
        return List.of(IO);
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(BUFFER_SIZE, AGGREGATORS, SMALL_PIECE, LOCKS);
    }
}
