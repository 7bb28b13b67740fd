package io.verbena.runtime.buffer;

import io.verbena.mca.Declarations;
import io.verbena.mca.Param;
import java.util.List;

/** The parameters of the checks on users' buffers. */
public final class BufferDeclarations implements Declarations {
    static final Param<Boolean> TYPE_CHECK = Param.bool("mpi_buffer_type_check")
            .defaultValue(true)
            .level(3)
            .help(
                    "Refuse a typed array or buffer that disagrees with its datatype, and arithmetic on a ByteBuffer that is"
                            + " not in native byte order. With 0, such a buffer's bytes are taken as they lie.");

    /** Called by {@link java.util.ServiceLoader}. */
    public BufferDeclarations() {}

    @Override
    public List<Param<?>> parameters() {
        return List.of(TYPE_CHECK);
    }
}
