package io.verbena.runtime.comm;

import io.verbena.mca.VerbenaException;
import io.verbena.runtime.instance.Instance;
import io.verbena.runtime.progress.CallSite;
import io.verbena.spi.job.Peer;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import io.verbena.spi.progress.Purpose;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Checks that the members of one group make the same collective calls. Each tells the next in a ring what it is calling,
 * so if any two differ, some neighbours do.
 */
final class CollectiveCheck {

    private static final int LONGEST_NOTE = 1024;

    private final CommCore comm;
    private final int previous;
    private final int next;

    CollectiveCheck(CommCore comm) {
        this.comm = comm;
        previous = Math.floorMod(comm.rank() - 1, comm.size());
        next = (comm.rank() + 1) % comm.size();
    }

    void compare(String call, boolean blocking) {
        Instance instance = comm.instance();
        // Above the tags that collectives use on their stream.
        int tag = instance.pml().maxTag();
        Note ours = new Note(call, CallSite.here().caller());
        byte[] sent = ours.encode();
        byte[] received = new byte[LONGEST_NOTE];
        Peer to = instance.context().peers().get(comm.local().group().peerId(next));
        int theirContext = comm.local().contextOf(next) + CommCore.COLLECTIVE;
        instance.pml()
                .send(to, theirContext, comm.rank(), tag, Payload.of(MemorySegment.ofArray(sent)), false)
                .release();

        int number = comm.collectiveCalls();
        Operation receive = instance.pml()
                .receive(comm.context(CommCore.COLLECTIVE), previous, tag, Payload.of(MemorySegment.ofArray(received)));
        receive.madeFor(Purpose.Kind.COLLECTIVE, comm.context(CommCore.COLLECTIVE), 0, number);
        receive.whenDone(done -> {
            if (done.outcome() == Outcome.OK) {
                judge(number, Note.decode(received, (int) done.bytes()), ours);
            }
        });
        if (blocking) {
            instance.engine().await(receive);
        }
        receive.release();
    }

    private void judge(int number, Note theirs, Note ours) {
        if (!theirs.call().equals(ours.call())) {
            throw comm.instance()
                    .context()
                    .fail(new VerbenaException(
                            "ranks disagree on collective call " + number + " on " + comm + "." + theirs.line(previous)
                                    + ours.line(comm.rank()),
                            "Make the same collective calls in the same order on every rank, with the same root,"
                                    + " operation and amount of data."));
        }
    }

    private record Note(String call, String caller) {
        static Note decode(byte[] bytes, int length) {
            String text = new String(bytes, 0, length, StandardCharsets.UTF_8);
            int end = text.indexOf('\n');
            return new Note(text.substring(0, end), text.substring(end + 1));
        }

        byte[] encode() {
            byte[] bytes = (call + "\n" + caller).getBytes(StandardCharsets.UTF_8);
            return Arrays.copyOf(bytes, Math.min(bytes.length, LONGEST_NOTE));
        }

        String line(int rank) {
            return "\n  Rank " + rank + " calls " + call + " at " + caller;
        }
    }
}
