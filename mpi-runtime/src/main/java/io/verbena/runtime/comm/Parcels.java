package io.verbena.runtime.comm;

import io.verbena.runtime.instance.Instance;
import io.verbena.spi.pml.Envelope;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Delivers arrays of ints between the members of an intracommunicator, none of which knows what it will get. */
public final class Parcels {
    private Parcels() {}

    /**
     * Collective and blocking. A process joins a barrier once its own parcels have been matched, so when the barrier is
     * over all have arrived.
     *
     * @param outgoing parcels by the rank that they go to
     * @return parcels by the rank that they came from
     */
    public static SortedMap<Integer, int[]> exchange(Communicator comm, Map<Integer, int[]> outgoing) {
        Row row = new Row(comm);
        int tag = comm.nextConstructionTag();
        int barrierTag = comm.nextConstructionTag();
        ArrayDeque<Operation> sends = new ArrayDeque<>();
        for (Map.Entry<Integer, int[]> parcel : outgoing.entrySet()) {
            int[] ints = parcel.getValue();
            sends.add(row.send(parcel.getKey(), tag, Row.slice(ints, 0, ints.length), true));
        }
        SortedMap<Integer, int[]> incoming = new TreeMap<>();
        RollCall barrier = null;
        long idle = 0;
        while (barrier == null || !barrier.isDone()) {
            Envelope parcel = comm.instance().pml().claim(comm.context(Communicator.CONSTRUCTION), Pml.ANY, tag);
            if (parcel != null) {
                incoming.put(parcel.source(), read(comm.instance(), parcel));
            } else if (sends.isEmpty() && barrier == null) {
                barrier = new RollCall(row, barrierTag);
            } else if (!sends.isEmpty() && sends.getFirst().isDone()) {
                sends.removeFirst().release();
            } else {
                idle = comm.instance().engine().step(idle);
            }
        }
        return incoming;
    }

    private static int[] read(Instance instance, Envelope parcel) {
        int[] ints = new int[Math.toIntExact(parcel.bytes() / Integer.BYTES)];
        Operation receive = instance.pml().receiveClaimed(parcel, Row.slice(ints, 0, ints.length));
        instance.engine().await(receive);
        receive.release();
        return ints;
    }
}
