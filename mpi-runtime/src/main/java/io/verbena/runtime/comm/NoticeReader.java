package io.verbena.runtime.comm;

import io.verbena.platform.report.RankReport;
import io.verbena.platform.wireup.FaultNotice;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A thread that reads mpirun's {@link FaultNotice}s, whatever the application is doing. */
final class NoticeReader extends Thread {
    private static final long LOOK_EVERY_NANOS = 10_000_000;

    private final File file = new File(new File(System.getenv(RankReport.INQUIRY_FILE)).getParent(), FaultNotice.FILE);
    private final BooleanSupplier wanted;
    private final Queue<FaultNotice> unread = new ConcurrentLinkedQueue<>();
    private long position;

    NoticeReader(BooleanSupplier wanted) {
        super("verbena-faults");
        setDaemon(true);
        this.wanted = wanted;
    }

    /** Those that have been read and not yet taken out. */
    Queue<FaultNotice> unread() {
        return unread;
    }

    @Override
    public void run() {
        while (wanted.getAsBoolean()) {
            try {
                look();
            } catch (OutOfMemoryError applications) {
                // The thread that has filled the heap either recovers or ends this rank.
            }
            LockSupport.parkNanos(LOOK_EVERY_NANOS);
        }
    }

    synchronized void look() {
        if (file.length() <= position) {
            return;
        }
        try (InputStream in = new FileInputStream(file)) {
            in.skipNBytes(position);
            String text = new String(in.readAllBytes(), StandardCharsets.US_ASCII);
            for (int start = 0, end; (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
                unread.add(FaultNotice.decode(text.substring(start, end)));
                position += end + 1 - start;
            }
        } catch (IOException gone) {
            // The daemon has cleaned up, and is ending this rank.
        }
    }
}
