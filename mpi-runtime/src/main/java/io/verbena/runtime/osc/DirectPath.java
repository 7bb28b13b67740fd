package io.verbena.runtime.osc;

import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.ScratchPool;
import io.verbena.runtime.datatype.StridedRuns;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.op.PredefinedOp;

/** Carries out accesses by loads and stores. They are complete when these methods return. */
final class DirectPath {
    private final OscRuntime runtime;

    DirectPath(OscRuntime runtime) {
        this.runtime = runtime;
    }

    void run(RmaAccess access, Region region) {
        Memory window = region.memory();
        if (access.kind == RmaProtocol.PUT && access.contiguous) {
            access.data.pack(0, window, region.origin() + access.start(), access.bytes);
        } else if (access.kind == RmaProtocol.GET && access.contiguous) {
            access.result.unpack(0, window, region.origin() + access.start(), access.bytes);
        } else {
            runPieces(access, region, 0, access.bytes);
        }
    }

    /** Does {@code bytes} of an access, from a position that cuts no element. */
    void runPieces(RmaAccess access, Region region, long from, long bytes) {
        Memory window = region.memory();
        long origin = region.origin() + access.origin;
        long step = Math.min(bytes, access.pieceSize(runtime.pieceSize));
        long old = access.dataSize(step);
        ScratchPool.Block block = runtime.scratch.take(old + step);
        Memory work = block.memory();
        try {
            for (long position = from; position < from + bytes; position += step) {
                long length = Math.min(step, from + bytes - position);
                if (old > 0) {
                    access.data.pack(position, work, 0, access.dataSize(length));
                }
                if (access.kind == RmaProtocol.PUT) {
                    access.type.unpack(window, origin, position, work, 0, length);
                } else if (access.kind == RmaProtocol.GET) {
                    access.type.pack(window, origin, position, work, old, length);
                } else {
                    StridedRuns runs = access.runs.set(access.type, access.origin, position, length);
                    PredefinedOp op = access.kind == RmaProtocol.COMPARE_AND_SWAP ? null : access.op;
                    region.update(op, TypeMap.of(access.element()), runs, work, 0, old, access.fetches());
                }
                if (access.fetches()) {
                    access.result.unpack(position, work, old, length);
                }
            }
        } finally {
            block.release();
        }
    }
}
