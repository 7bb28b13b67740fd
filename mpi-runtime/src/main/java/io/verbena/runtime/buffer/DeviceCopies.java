package io.verbena.runtime.buffer;

import io.verbena.platform.memory.Copies;
import io.verbena.platform.memory.Memory;
import io.verbena.platform.memory.MemoryCopier;
import io.verbena.runtime.error.MpiError;
import java.lang.foreign.Arena;
import java.lang.ref.Reference;
import java.util.Objects;

/** Reaches a buffer on a device through its driver. A failed copy counts as the loss of the buffer. */
record DeviceCopies(DeviceMemory device, Memory buffer) implements MemoryCopier {
    /** Most bytes that pass through native memory at once, on their way to or from the heap. */
    private static final long PIECE = 1 << 20;

    @Override
    public void read(long at, Memory to, long toOffset, long length) {
        move(false, at, to, toOffset, length);
    }

    @Override
    public void write(long at, Memory from, long fromOffset, long length) {
        move(true, at, from, fromOffset, length);
    }

    @Override
    public boolean isOfGpu() {
        return true;
    }

    private void move(boolean toDevice, long at, Memory host, long hostOffset, long length) {
        Objects.checkFromIndexSize(hostOffset, length, host.size());
        if (!buffer.scope().isAlive()) {
            throw new IllegalStateException("the buffer's arena is closed");
        }
        try {
            if (!host.hasStableAddress()) {
                moveInPieces(toDevice, at, host, hostOffset, length);
            } else if (toDevice) {
                device.copyToDevice(host.start() + hostOffset, buffer.start() + at, length);
            } else {
                device.copyToHost(buffer.start() + at, host.start() + hostOffset, length);
            }
        } catch (MpiError e) {
            throw new IllegalStateException(e.detail(), e);
        } finally {
            Reference.reachabilityFence(host);
        }
    }

    private void moveInPieces(boolean toDevice, long at, Memory host, long hostOffset, long length) {
        try (Arena arena = Arena.ofConfined()) {
            Memory between = Memory.of(arena.allocate(Math.min(length, PIECE)));
            for (long done = 0; done < length; done += PIECE) {
                long piece = Math.min(length - done, PIECE);
                if (toDevice) {
                    Copies.copy(host, hostOffset + done, between, 0, piece);
                }
                move(toDevice, at + done, between, 0, piece);
                if (!toDevice) {
                    Copies.copy(between, 0, host, hostOffset + done, piece);
                }
            }
        }
    }
}
