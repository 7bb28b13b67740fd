package io.verbena.fabric;

import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.FabricBuilder;
import io.verbena.fabric.model.IbNode;
import io.verbena.fabric.model.LftSet;
import io.verbena.fabric.text.LftWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Small fabrics. */
final class Samples {
    private Samples() {}

    /** Two switches with four hosts each on ports 1 to 4, and cables between them from port 5 up. */
    static Fabric twoSwitches(int lmc, int cables) {
        FabricBuilder cabling = new FabricBuilder(lmc);
        IbNode left = cabling.addSwitch("left", 8);
        IbNode right = cabling.addSwitch("right", 8);
        cabling.addHosts(left, 4);
        cabling.addHosts(right, 4);
        for (int i = 0; i < cables; i++) {
            cabling.connect(left, right);
        }
        return cabling.build();
    }

    /** Switches in a ring, each with one host on port 1. */
    static Fabric ring(int size) {
        FabricBuilder cabling = new FabricBuilder(0);
        List<IbNode> switches = IntStream.range(0, size)
                .mapToObj(i -> cabling.addSwitch("s" + i, 4))
                .toList();
        switches.forEach(node -> cabling.addHosts(node, 1));
        for (int i = 0; i < size; i++) {
            cabling.connect(switches.get(i), switches.get((i + 1) % size));
        }
        return cabling.build();
    }

    /** Switches joined at random, some of them in shared chassis. */
    static Fabric tangle(Random random, int lmc) {
        FabricBuilder cabling = new FabricBuilder(lmc);
        List<IbNode> switches = new ArrayList<>();
        for (int i = 0, count = 2 + random.nextInt(8); i < count; i++) {
            IbNode node = cabling.addSwitch("s" + i, 64, 1 + random.nextInt(count));
            cabling.addHosts(node, random.nextInt(5));
            for (int cables = 1 + random.nextInt(4); i > 0 && cables > 0; cables--) {
                cabling.connect(node, switches.get(random.nextInt(i)));
            }
            switches.add(node);
        }
        return cabling.build();
    }

    static String text(LftSet tables) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        LftWriter.write(tables, out);
        return out.toString(StandardCharsets.UTF_8);
    }
}
