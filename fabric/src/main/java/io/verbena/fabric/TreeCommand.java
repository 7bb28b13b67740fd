package io.verbena.fabric;

import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.FatTree;
import io.verbena.fabric.text.IbnetdiscoverWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code fabric tree}. */
@Command(name = "tree", description = "Prints a model fat tree as ibnetdiscover would, to try routing rules on.")
final class TreeCommand implements Callable<Integer> {
    @Option(names = "--hosts", required = true, paramLabel = "N", description = "How many hosts.")
    int hosts;

    @Option(
            names = "--radix",
            paramLabel = "N",
            description = "The ports of each switch. The default is ${DEFAULT-VALUE}.")
    int radix = 36;

    @Option(names = "--lmc", paramLabel = "N", description = "Each host has 2^N LIDs. The default is ${DEFAULT-VALUE}.")
    int lmc = 2;

    @Option(names = "--ragged", paramLabel = "SEED", description = "Leave out some hosts and cables, at random.")
    @Nullable
    Long seed;

    private final OutputStream out;

    TreeCommand(OutputStream out) {
        this.out = out;
    }

    @Override
    public Integer call() throws IOException {
        Fabric tree = FatTree.of(hosts, radix, lmc, seed == null ? null : new Random(seed));
        out.write(IbnetdiscoverWriter.write(tree).getBytes(StandardCharsets.UTF_8));
        return 0;
    }
}
