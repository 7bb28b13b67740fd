package io.verbena.btl.openib.verbs;

import org.jspecify.annotations.Nullable;

/** An open adapter, with one protection domain. */
public interface Device {
    /** What may be done to a region, beyond the device reading it. */
    enum Access {
        LOCAL_WRITE,
        REMOTE_READ,
        /** Reads, writes and atomics, from either side. */
        ALL
    }

    /** Registered memory. */
    interface Region {
        int localKey();

        int remoteKey();

        void close();
    }

    /** Receive buffers that many queue pairs draw on. */
    interface SharedQueue extends ReceiveQueue {
        /** Asks for one call of {@link Events#onSharedQueueLow}, when fewer buffers than this remain. */
        void armLimit(int buffers);
    }

    /** Hears of what happens to a device outside any work request. */
    interface Events {
        void onPortDown(int port);

        void onPortUp(int port);

        void onQueuePairError(int queuePair, String event);

        void onSharedQueueLow(SharedQueue queue);

        /** The device, or one of its completion queues or shared queues, no longer works. */
        void onFatal(String event);
    }

    DeviceInfo info();

    /** Returns null if the memory cannot be pinned, for whatever reason. */
    @Nullable
    Region register(long address, long length, Access access);

    CompletionQueue createCompletionQueue(int entries);

    SharedQueue createSharedQueue(int buffers);

    /** Makes a reliable queue pair that is ready for receive buffers, but not connected. */
    QueuePair createQueuePair(QueuePair.InitAttributes init);

    /** Makes an unreliable queue pair that is ready to use, and takes {@code depth} requests each way. */
    DatagramQueue createDatagramQueue(int port, int pkeyIndex, CompletionQueue completions, int depth);

    /** Joins the domain of all who give the same file. Returns null if the device has no XRC. */
    @Nullable
    XrcDomain openXrcDomain(int descriptor);

    /** Reports the events that are waiting, without blocking. It costs a system call. */
    void pollEvents(Events events);

    /** Destroys the device's queues and regions, after which it touches no memory. */
    void close();
}
