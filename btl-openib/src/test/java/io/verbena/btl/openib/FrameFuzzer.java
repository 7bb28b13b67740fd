package io.verbena.btl.openib;

import io.verbena.mca.VerbenaException;
import io.verbena.spi.btl.Endpoint;
import io.verbena.spi.contract.InProcessRank;
import java.nio.file.Path;
import java.util.Arrays;

/** Damages one frame with the input, whose first byte says whether that goes to a queue, to a ring or by datagram. */
public final class FrameFuzzer extends FakeJob {
    private static final int LENGTH = 16;
    private static final int TURNS = 8;

    private FrameFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length == 0) {
            return;
        }
        FrameFuzzer job = new FrameFuzzer();
        job.folder = Path.of(System.getProperty("java.io.tmpdir"));
        try {
            job.send(input[0] & 3, Arrays.copyOfRange(input, 1, input.length));
        } catch (VerbenaException | InProcessRank.Abort clear) {
            // The right answer to many inputs.
        } finally {
            job.stop();
        }
    }

    private void send(int way, byte[] damage) {
        set("receive_queues=" + (way == 0 ? "P" : "S") + ",128,8", "free_list_num=2", "eager_rdma_threshold=1");
        set("use_eager_rdma=" + (way == 2));
        Rank sender = startPair();
        Endpoint path = sender.to(1).getFirst();
        ranks.forEach(rank -> rank.checksFragments = false);
        if (way < 3) {
            until(() -> offer(sender, path, LENGTH));
            assertAllArrives();
            settle();
        }
        fabric.damage = damage;
        offer(sender, path, LENGTH);
        settle();
    }

    private void settle() {
        for (int count = 0; count < TURNS; count++) {
            turn();
        }
    }
}
