package io.verbena.launcher.embedded;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * What a calling JVM writes first to mpirun's standard input. Unlike a command line, that has no limit on its length, and
 * unlike a file it cannot be left behind.
 *
 * @param caller the process whose end is the job's end
 * @param mark what mpirun is to write before its {@link JobVerdict}
 * @param words mpirun's arguments
 */
public record JobOrder(long caller, String mark, List<String> words) {
    /** As mpirun's first argument, makes it read an order. */
    public static final String FLAG = "--for-caller";

    /** Reads no byte past the order, since the job's input follows. */
    public static JobOrder read(DataInputStream in) throws IOException {
        long caller = in.readLong();
        String mark = readText(in);
        List<String> words = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            words.add(readText(in));
        }
        return new JobOrder(caller, mark, words);
    }

    void write(DataOutputStream out) throws IOException {
        out.writeLong(caller);
        writeText(out, mark);
        out.writeInt(words.size());
        for (String word : words) {
            writeText(out, word);
        }
        out.flush();
    }

    /** Returns once the caller has ended, however it did: this process then has another parent. */
    public void awaitEndOfCaller() throws InterruptedException {
        while (ProcessHandle.current().parent().map(ProcessHandle::pid).orElse(0L) == caller) {
            Thread.sleep(200);
        }
    }

    static String readText(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
    }

    static void writeText(DataOutputStream out, String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }
}
