package io.verbena.bench.network;

import java.util.ArrayList;
import java.util.List;

/** Two hosts, by mpirun's names for them. */
record HostPair(String first, String second) {
    /** Every pair once, in rounds in which no host is in two: one host stays, and the others turn round it. */
    static List<List<HostPair>> rounds(List<String> hosts) {
        int turning = (hosts.size() - 1) | 1;
        List<List<HostPair>> rounds = new ArrayList<>();
        for (int round = 0; round < turning; round++) {
            List<HostPair> pairs = new ArrayList<>();
            for (int seat = 0; seat <= turning / 2; seat++) {
                int one = (round + seat) % turning;
                int other = seat == 0 ? turning : (round + turning - seat) % turning;
                if (other < hosts.size()) {
                    pairs.add(new HostPair(hosts.get(Math.min(one, other)), hosts.get(Math.max(one, other))));
                }
            }
            rounds.add(pairs);
        }
        return rounds;
    }

    List<String> hosts() {
        return List.of(first, second);
    }

    @Override
    public String toString() {
        return first + " - " + second;
    }
}
