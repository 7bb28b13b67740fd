package io.verbena.btl.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.platform.abi.Linux;
import io.verbena.platform.linux.NativeSocket;
import io.verbena.platform.memory.Memory;
import io.verbena.spi.btl.Registration;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sends the input down a link as frames, to a rank that has offered the middle of a buffer for puts. */
public final class FrameFuzzer {
    private static final int OFFERED = 64;

    /** A link that is dropped in mid-frame keeps a buffer, so ranks are replaced now and then. */
    private static final int INPUTS_FOR_A_RANK = 100;

    private static NativeSocket near;
    private static SocketChannel far;
    private static List<Rank> job = List.of();
    private static TcpLink link;
    private static int inputs;

    private FrameFuzzer() {}

    private static void openSockets() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (NativeSocket server = NativeSocket.tcp(loopback)) {
            server.bind(loopback, 0);
            server.listen(1);
            far = SocketChannel.open(server.localAddress());
            far.socket().setTcpNoDelay(true);
            server.await(Linux.POLLIN);
            near = server.accept();
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (near == null) {
            openSockets();
        }
        if (inputs++ % INPUTS_FOR_A_RANK == 0) {
            job.forEach(rank -> rank.btl.close());
            Map<String, byte[]> store = new HashMap<>();
            Map<String, String> settings = Map.of("btl_tcp_if_include", "lo");
            job = List.of(new Rank(store, 0, 2, settings), new Rank(store, 1, 2, settings));
            link = new TcpLink(near, (TcpEndpoint) job.getFirst().to(1), (TcpBtl) job.getFirst().btl);
        }
        Rank rank = job.getFirst();
        MemorySegment buffer = Arena.ofAuto().allocate(3 * OFFERED);
        Registration offer = rank.btl.rdma().register(Memory.of(buffer), OFFERED, OFFERED, true);
        far.write(ByteBuffer.wrap(withKey(input, offer.key())));
        TcpEndpoint endpoint = (TcpEndpoint) rank.to(1);

        TcpFrameReader reader = new TcpFrameReader(near, link, endpoint, (TcpBtl) rank.btl);
        try {
            while (reader.read()) {
                rank.received.clear();
            }
        } catch (IOException clear) {
            near.read(Memory.ofArray(new byte[input.length]), 0, input.length);
        }
        offer.release();
        assertThat(buffer.asSlice(0, OFFERED).toArray(JAVA_BYTE)).containsOnly(0);
        assertThat(buffer.asSlice(2 * OFFERED).toArray(JAVA_BYTE)).containsOnly(0);
    }

    /** The key changes with every offer, so a first frame's word 0 is taken as relative to it. */
    private static byte[] withKey(byte[] input, long key) {
        byte[] frames = input.clone();
        if (frames.length >= TcpFrame.HEADER_BYTES) {
            ByteBuffer first = ByteBuffer.wrap(frames).order(ByteOrder.LITTLE_ENDIAN);
            first.putLong(Long.BYTES, first.getLong(Long.BYTES) + key);
        }
        return frames;
    }
}
