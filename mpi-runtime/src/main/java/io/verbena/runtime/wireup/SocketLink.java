package io.verbena.runtime.wireup;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.abi.Linux;
import io.verbena.platform.linux.NativeSocket;
import io.verbena.platform.memory.Memory;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** The socket to a launcher. The JDK's Unix sockets take 30 ms to load. One thread at a time uses each direction. */
final class SocketLink implements PmiLink {
    private final NativeSocket socket;

    /** What an error starts with; empty for a socket that this process has opened. */
    private final String origin;

    private SocketLink(NativeSocket socket, String origin) {
        this.socket = socket;
        this.origin = origin;
    }

    /** Takes the socket that Hydra or Slurm has left open, and that they close when the process ends. */
    static SocketLink inherit(int descriptor) {
        return new SocketLink(new NativeSocket(descriptor), "PMI_FD " + descriptor + ": ");
    }

    static SocketLink connect(String path) {
        try {
            return new SocketLink(NativeSocket.connectUnix(path), "");
        } catch (IOException e) {
            throw new VerbenaException(
                    "cannot reach mpirun at " + path + ": " + e.getMessage(),
                    "Run the rank as mpirun's user, with that directory in sight. If no mpirun started this process,"
                            + " unset VERBENA_PMI_SOCKET.",
                    e);
        }
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        for (int sent = 0; sent < bytes.length; ) {
            sent += move(Linux.POLLOUT, bytes, sent);
        }
    }

    @Override
    public int read(byte[] into) throws IOException {
        return move(Linux.POLLIN, into, 0);
    }

    private int move(int direction, byte[] bytes, int from) throws IOException {
        Memory memory = Memory.of(MemorySegment.ofArray(bytes));
        int length = bytes.length - from;
        try {
            while (true) {
                int moved = direction == Linux.POLLIN
                        ? socket.read(memory, from, length)
                        : socket.write(memory, from, length, false);
                if (moved > 0) {
                    return moved;
                }
                socket.await(direction);
            }
        } catch (EOFException e) {
            return -1;
        } catch (IOException e) {
            throw new IOException(origin + e.getMessage(), e);
        }
    }

    /** Keeps the descriptor, which another thread may be about to use and whose number must not become a stranger's. */
    @Override
    public void close() {
        if (origin.isEmpty()) {
            socket.shutdown(Linux.SHUT_RDWR);
        }
    }
}
