package org.example;

import io.netty.util.Version;
import io.verbena.Communicator;
import io.verbena.Ranks;
import io.verbena.Reduction;
import org.slf4j.LoggerFactory;

/** Adds up the squares of 1 to 1000 on four ranks, each taking its share. */
public final class Squares {
    public static void main(String[] args) {
        Ranks.launch(4, args, world -> {
            long sum = sum(world, Integer.getInteger("last", 1000));
            if (world.rank() == 0) {
                // This netty predates JDK 25, which warns of its use of sun.misc.Unsafe.
                System.setProperty("io.netty.noUnsafe", "true");
                String netty = Version.identify().values().iterator().next().artifactVersion();
                LoggerFactory.getLogger(Squares.class).info("{} from {} ranks, beside netty {}", sum, world.size(), netty);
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
