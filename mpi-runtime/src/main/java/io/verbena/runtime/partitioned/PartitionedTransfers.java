package io.verbena.runtime.partitioned;

import io.verbena.runtime.buffer.Access;
import io.verbena.runtime.comm.CommCore;
import io.verbena.runtime.comm.Groups;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.persistent.PersistentDriver;
import io.verbena.runtime.persistent.PersistentOperation;
import io.verbena.spi.memory.Layout;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Poller;
import io.verbena.spi.progress.Progress;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the partitioned sends and receives of a process, without waiting for the other end. Call with the progress token held. */
public final class PartitionedTransfers implements Poller {
    final PersistentDriver driver;
    private final Set<PartitionedReceive> receives = new LinkedHashSet<>();

    public PartitionedTransfers(PersistentDriver driver, Progress progress) {
        this.driver = driver;
        progress.add(this);
    }

    /** The count is that of one partition. */
    public PersistentOperation prepare(
            boolean sending,
            CommCore comm,
            @Nullable Object buffer,
            int partitions,
            long count,
            Layout type,
            int rank,
            int tag) {
        checkAddress(comm, rank, tag);
        PartitionedBuffer data = new PartitionedBuffer(
                comm.instance(), buffer, partitions, count, type, sending ? Access.READ : Access.WRITE);
        if (sending) {
            return new PartitionedSend(driver, comm, data, rank, tag);
        }
        try {
            PartitionedReceive receive = new PartitionedReceive(this, comm, data, rank, tag);
            receives.add(receive);
            return receive;
        } catch (MpiError e) {
            data.close();
            throw e;
        }
    }

    private static void checkAddress(CommCore comm, int rank, int tag) {
        int most = comm.instance().pml().maxTag();
        if (tag < 0 || tag > most) {
            throw new MpiError(
                    ErrorClass.TAG,
                    "the tag is " + tag + "; a partitioned call takes one from 0 to " + most + ", and not ANY_TAG");
        }
        if (rank == Pml.ANY) {
            throw new MpiError(ErrorClass.RANK, "a partitioned call cannot take ANY_SOURCE; name the rank");
        }
        if (rank != CommCore.PROC_NULL) {
            Groups.checkRank(comm.remote().group(), rank);
        }
    }

    void forget(PartitionedReceive receive) {
        receives.remove(receive);
    }

    /** The driver moves those that are running. */
    @Override
    public int poll() {
        return 0;
    }

    @Override
    public int sweep() {
        int work = 0;
        for (PartitionedReceive receive : receives) {
            work += receive.discardIfRevoked();
        }
        return work;
    }
}
