package io.verbena.launcher.placement;

import io.verbena.launcher.flag.FlagValues;
import io.verbena.launcher.flag.MpirunFlag;
import io.verbena.mca.Settings;
import io.verbena.platform.topology.Topology;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Places jobs from mpirun's flags, on made-up hosts. mpirun runs on the host "head". */
final class Jobs {
    /** Two sockets of four cores. Core k has the hardware threads k and k + 8. */
    static final Topology TWO_SOCKETS =
            Topology.decode("0,8/1,9/2,10/3,11/4,12/5,13/6,14/7,15 = = 0-3,8-11/4-7,12-15 = = 0-15");

    /** All that the name server knows. */
    private static final Map<String, String> ADDRESSES = Map.of(
            "head.example.org",
            "127.0.1.1",
            "head.other.org",
            "192.0.2.9",
            "n1",
            "192.0.2.1",
            "n1.example.org",
            "192.0.2.1",
            "n1.2.test",
            "192.0.2.2");

    private Jobs() {}

    /** {@code -np N} must come first in an app, if at all. */
    static Placement placement(String commandLine, Map<String, String> environment, Map<String, String> parameters) {
        List<AppPlacement> apps = new ArrayList<>();
        for (String text : commandLine.split(" : ", -1)) {
            List<String> words = Stream.of(text.replace("--host=", "--host ").split(" ", -1))
                    .filter(word -> !word.isEmpty())
                    .toList();
            boolean counted = text.startsWith("-np ");
            FlagValues options = new FlagValues();

            for (int at = counted ? 2 : 0; at < words.size(); ) {
                MpirunFlag flag = MpirunFlag.spelled(words.get(at++));
                options.add(flag, words.subList(at, at + flag.arity()));
                at += flag.arity();
            }
            apps.add(new AppPlacement(counted ? Integer.parseInt(words.get(1)) : 0, options));
        }
        return new Placement(
                apps,
                Settings.of(parameters),
                environment,
                "head",
                name -> ADDRESSES.containsKey(name) ? List.of(InetAddress.ofLiteral(ADDRESSES.get(name))) : List.of());
    }

    static Placement placement(String commandLine) {
        return placement(commandLine, Map.of(), Map.of());
    }

    static JobMap map(String commandLine) {
        return placement(commandLine).map(host -> TWO_SOCKETS);
    }

    /** Each rank's host. */
    static String hosts(JobMap map) {
        return map.ranks().stream().map(rank -> rank.host().name()).collect(Collectors.joining(" "));
    }

    /** Each rank's CPUs, or a dash. */
    static String bindings(JobMap map) {
        return map.ranks().stream()
                .map(rank -> rank.cpus().isEmpty() ? "-" : rank.cpus().toString())
                .collect(Collectors.joining(" "));
    }
}
