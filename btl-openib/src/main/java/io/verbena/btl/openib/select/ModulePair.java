package io.verbena.btl.openib.select;

import io.verbena.spi.job.Peer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * One path between two ranks: a module of each, named by its port's place on the card and its own place on the port.
 * Both ranks work out the same list of them, so a path's index in it names the path on the wire.
 */
public record ModulePair(int localPort, int localModule, int remotePort, int remoteModule) {
    /** A frame names its path in one byte. */
    public static final int MAX_PATHS = 256;

    /** Whether the first process is the one whose view decides, wherever two must agree. */
    public static boolean precedes(Peer first, Peer second) {
        return first.job().id() == second.job().id()
                ? first.rank() < second.rank()
                : first.job().id() < second.job().id();
    }

    public static List<ModulePair> between(Peer self, OpenibAddress own, Peer peer, OpenibAddress theirs) {
        if (precedes(self, peer)) {
            return between(own, theirs, shift(self.rank(), peer.rank()));
        }
        List<ModulePair> paths = new ArrayList<>();
        for (ModulePair mirrored : between(theirs, own, shift(peer.rank(), self.rank()))) {
            paths.add(new ModulePair(
                    /* localPort= */ mirrored.remotePort,
                    /* localModule= */ mirrored.remoteModule,
                    /* remotePort= */ mirrored.localPort,
                    /* remoteModule= */ mirrored.localModule));
        }
        return paths;
    }

    /**
     * How many LIDs on a pair of ranks starts. The plain sum would do for one rank's peers, but pairs at a fixed
     * distance, as in a shift, would use only every second LID.
     */
    private static int shift(int lowerRank, int higherRank) {
        return lowerRank + lowerRank / 2 + higherRank;
    }

    private static List<ModulePair> between(OpenibAddress first, OpenibAddress second, int shift) {
        List<ModulePair> paths = pair(first.ports(), second.ports(), shift, true);
        return paths.isEmpty() && first.anySubnet() && second.anySubnet()
                ? pair(first.ports(), second.ports(), shift, false)
                : paths;
    }

    /** Within a subnet, the n-th port of one side takes the n-th of the other; spare ports go unused. */
    private static List<ModulePair> pair(
            List<PortAddress> first, List<PortAddress> second, int shift, boolean sameSubnet) {
        List<ModulePair> paths = new ArrayList<>();
        BitSet taken = new BitSet();
        for (int port = 0; port < first.size(); port++) {
            PortAddress own = first.get(port);
            int other = taken.nextClearBit(0);
            while (other < second.size()
                    && (!own.canTalkTo(second.get(other))
                            || (sameSubnet && own.subnet() != second.get(other).subnet()))) {
                other = taken.nextClearBit(other + 1);
            }
            if (other < second.size()) {
                taken.set(other);
                int modules = Math.min(own.modules(), second.get(other).modules());
                for (int module = 0; module < modules && paths.size() < MAX_PATHS; module++) {
                    paths.add(new ModulePair(port, module, other, Math.floorMod(module + shift, modules)));
                }
            }
        }
        return paths;
    }
}
