package io.verbena.fabric;

import io.verbena.fabric.check.CreditLoops;
import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.FabricException;
import io.verbena.fabric.model.LftSet;
import io.verbena.fabric.route.MinHopRouter;
import io.verbena.fabric.route.PortOffsetting;
import io.verbena.fabric.text.IbnetdiscoverReader;
import io.verbena.fabric.text.LftReader;
import io.verbena.fabric.text.LftWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fabric route}. */
@Command(name = "route", description = "Prints forwarding tables for opensm -R file -U.")
final class RouteCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "The output of ibnetdiscover.")
    Path file = Path.of("");

    @Option(names = "--offsetting", paramLabel = "RULE", description = "balanced (the default), rounds, lcm or none.")
    @Nullable
    PortOffsetting offsetting;

    @Option(names = "--no-port-offsetting", description = "Plain min-hop routing: the same as --offsetting none.")
    boolean plain;

    @Option(
            names = "--existing",
            paramLabel = "TABLES",
            description = "Keep these entries where they are still on a shortest path.")
    @Nullable
    Path existing;

    private final OutputStream out;
    private final PrintStream err;

    RouteCommand(OutputStream out, PrintStream err) {
        this.out = out;
        this.err = err;
    }

    @Override
    public Integer call() throws IOException {
        if (plain && offsetting != null && offsetting != PortOffsetting.NONE) {
            throw new FabricException(
                    "--no-port-offsetting and --offsetting contradict each other.", "Give one of them.");
        }
        PortOffsetting rule =
                plain ? PortOffsetting.NONE : Objects.requireNonNullElse(offsetting, PortOffsetting.BALANCED);
        Fabric fabric = IbnetdiscoverReader.read(file);
        LftSet tables = existing == null
                ? MinHopRouter.route(fabric, rule)
                : MinHopRouter.reroute(LftReader.readEarlier(existing, fabric), rule);
        LftWriter.write(tables, out);
        fabric.destinations().stream()
                .filter(port -> port.baseLid() % port.lidCount() != 0)
                .findFirst()
                .ifPresent(port -> err.println("fabric: warning: the base LID of " + port + " is " + port.baseLid()
                        + ", but a subnet manager gives only multiples of " + port.lidCount() + ".\n  Where: "
                        + port.node().where()));
        if (!CreditLoops.find(tables).isEmpty()) {
            err.println(
                    "fabric: warning: shortest paths on this fabric form a credit loop, which can deadlock."
                            + "\n  Fix:   fabric check shows it. Mend the cabling, or use OpenSM's updn, lash or torus-2QoS routing.");
        }
        return 0;
    }
}
