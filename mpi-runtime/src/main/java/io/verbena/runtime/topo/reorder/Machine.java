package io.verbena.runtime.topo.reorder;

import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * The processes of a communicator as the leaves of a tree: hosts, then sockets. A <em>seat</em> is a leaf's place from
 * the left, so the seats of one host or socket are consecutive.
 */
public final class Machine {
    private final int[] rankAt;
    private final int[] hostAt;
    private final int[] socketAt;

    /**
     * @param hosts for each rank, a number that ranks have in common exactly if they share a host
     * @param sockets for each rank, its socket on that host; all that are bound to none have the same number
     */
    public Machine(int[] hosts, int[] sockets) {
        rankAt = IntStream.range(0, hosts.length)
                .boxed()
                .sorted(Comparator.<Integer>comparingInt(rank -> hosts[rank]).thenComparingInt(rank -> sockets[rank]))
                .mapToInt(rank -> rank)
                .toArray();
        hostAt = new int[hosts.length];
        socketAt = new int[hosts.length];
        for (int seat = 1; seat < rankAt.length; seat++) {
            boolean newHost = hosts[rankAt[seat]] != hosts[rankAt[seat - 1]];
            boolean newSocket = newHost || sockets[rankAt[seat]] != sockets[rankAt[seat - 1]];
            hostAt[seat] = hostAt[seat - 1] + (newHost ? 1 : 0);
            socketAt[seat] = socketAt[seat - 1] + (newSocket ? 1 : 0);
        }
    }

    int size() {
        return rankAt.length;
    }

    int rankAt(int seat) {
        return rankAt[seat];
    }

    /** Hosts are numbered from the left. */
    int hostAt(int seat) {
        return hostAt[seat];
    }

    /** Sockets are numbered from the left, across all hosts. */
    int socketAt(int seat) {
        return socketAt[seat];
    }

    /** The seats of each host, or 0 if hosts differ. */
    int seatsPerHost() {
        return commonSize(hostAt);
    }

    /** The seats of each socket, or 0 if sockets differ. */
    int seatsPerSocket() {
        return commonSize(socketAt);
    }

    /** The first seat of each subtree just below the one with these seats, then {@code end}. */
    int[] children(int start, int end) {
        int[] level = hostAt[start] != hostAt[end - 1] ? hostAt : socketAt;
        return IntStream.rangeClosed(start, end)
                .filter(seat -> seat == start || seat == end || level[seat] != level[seat - 1])
                .toArray();
    }

    private int commonSize(int[] level) {
        int each = size() / (level[size() - 1] + 1);
        for (int seat = 0; seat < size(); seat++) {
            if (level[seat] != seat / each) {
                return 0;
            }
        }
        return each;
    }
}
