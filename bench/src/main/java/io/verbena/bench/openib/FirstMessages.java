package io.verbena.bench.openib;

import io.verbena.platform.jit.HotCode;
import java.util.Locale;

/** Times what {@link Overhead} does from the first message, in a JVM that is started as a rank's is. */
public final class FirstMessages {
    private static final int MESSAGES = 1_000_000;

    private FirstMessages() {}

    /** The argument says whether to use eager RDMA. */
    public static void main(String[] arguments) {
        // As Init does; the BTL's turn comes when it is opened.
        HotCode.prepare("io.verbena.platform");
        HotCode.prepare("io.verbena.spi");
        HotCode.prepare("io.verbena.pml.ob1");
        HotCode.prepare("io.verbena.btl.openib");
        Overhead pair = new Overhead();
        pair.eagerRdma = Boolean.parseBoolean(arguments[0]);
        pair.open();
        long[] elapsed = new long[10];
        int marks = 0;
        long start = System.nanoTime();
        pair.sendAndReceive();
        long connecting = System.nanoTime() - start;
        for (int sent = 4, mark = 1000; sent <= MESSAGES; sent += 2) {
            pair.sendAndReceive();
            if (sent == mark) {
                elapsed[marks++] = System.nanoTime() - start;
                mark *= 10;
            }
        }
        System.out.print(pair.eagerRdma ? "| eager RDMA |" : "| receive queues |");
        System.out.printf(Locale.ROOT, " %.1f ms |", connecting / 1e6);
        for (int i = 0, mark = 1000; i < marks; i++, mark *= 10) {
            System.out.printf(Locale.ROOT, " %,d ns |", elapsed[i] / mark);
        }
        System.out.println();
    }
}
