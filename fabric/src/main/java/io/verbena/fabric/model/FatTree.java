package io.verbena.fabric.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Models a fat tree of full bisection width: two levels of switches if they suffice, else three. */
public final class FatTree {
    private final FabricBuilder cabling;
    private final int radix;
    private final @Nullable Random damage;

    private FatTree(int radix, int lmc, @Nullable Random damage) {
        cabling = new FabricBuilder(lmc);
        this.radix = radix;
        this.damage = damage;
    }

    /**
     * Builds the tree.
     *
     * @param radix the ports of each switch
     * @param damage if given, picks about a quarter of the hosts and an eighth of the cables to leave out
     */
    public static Fabric of(int hosts, int radix, int lmc, @Nullable Random damage) {
        if (radix < 4 || radix > 254 || radix % 2 != 0 || lmc < 0 || lmc > 7) {
            throw new FabricException(
                    "There is no fat tree of radix " + radix + " and LMC " + lmc + ".",
                    "Give an even radix from 4 to 254, and an LMC from 0 to 7.");
        }
        int most = radix * radix * radix / 4;
        if (hosts < 1 || hosts > most) {
            throw new FabricException(
                    "Three levels of " + radix + "-port switches hold from 1 to " + most + " hosts, not " + hosts + ".",
                    "Change --hosts or --radix.");
        }
        return new FatTree(radix, lmc, damage).build(hosts);
    }

    private Fabric build(int hosts) {
        int half = radix / 2;
        List<IbNode> leaves = addSwitches("leaf", Math.ceilDiv(hosts, half));
        for (int i = 0; i < leaves.size(); i++) {
            int absent = damage == null ? 0 : damage.nextInt(half / 2 + 1);
            cabling.addHosts(leaves.get(i), Math.max(1, Math.min(half, hosts - i * half) - absent));
        }
        if (leaves.size() <= radix) {
            addTop("spine", leaves);
            return cabling.build();
        }
        List<List<IbNode>> pods = new ArrayList<>();
        for (int first = 0; first < leaves.size(); first += half) {
            pods.add(addSwitches("pod" + pods.size() + "-", half));
            join(leaves.subList(first, Math.min(first + half, leaves.size())), pods.getLast());
        }
        for (int plane = 0; plane < half; plane++) {
            int place = plane;
            addTop(
                    "core" + plane + "-",
                    pods.stream().map(pod -> pod.get(place)).toList());
        }
        return cabling.build();
    }

    /** Adds the fewest switches over which the lower ones can spread their upward cables evenly. */
    private void addTop(String name, List<IbNode> lower) {
        int half = radix / 2;
        int count = 1;
        while (half % count != 0 || lower.size() * (half / count) > radix) {
            count++;
        }
        join(lower, addSwitches(name, count));
    }

    private void join(List<IbNode> lower, List<IbNode> upper) {
        for (int i = 0; i < lower.size(); i++) {
            for (int cable = 0; cable < radix / 2; cable++) {
                // The first switch and each one's first cable are spared, so that the tree stays in one piece.
                if (damage == null || i == 0 || cable == 0 || damage.nextInt(8) != 0) {
                    cabling.connect(lower.get(i), upper.get(cable * upper.size() / (radix / 2)));
                }
            }
        }
    }

    private List<IbNode> addSwitches(String name, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> cabling.addSwitch(name + i, radix))
                .toList();
    }
}
