package org.example;

import io.verbena.Communicator;
import io.verbena.Ranks;
import io.verbena.Reduction;

/** Adds up the squares of 1 to 1000 on four ranks, each taking its share. */
public final class Squares {
    public static void main(String[] args) {
        Ranks.launch(4, args, world -> {
            long sum = sum(world, 1000);
            if (world.rank() == 0) {
                System.out.println(sum + " from " + world.size() + " ranks");
            }
        });
    }

    static long sum(Communicator ranks, int last) {
        long share = 0;
        for (long n = 1 + ranks.rank(); n <= last; n += ranks.size()) {
            share += n * n;
        }
        return ranks.allReduce(share, Reduction.SUM);
    }
}
