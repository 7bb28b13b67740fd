package io.verbena.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An NDR fat tree, in which each switch has a 65th port with SHARP's aggregation node on it. */
class AggregationNodesTest {
    private static final String DESCRIPTION = "Mellanox Technologies Aggregation Node";
    private static final int SPINES = 3;
    private static final int LEAVES = 4;
    private static final int HOSTS_A_LEAF = 3;

    @TempDir
    Path folder;

    /** Switch s has LID s + 1, its node 101 + s, and its hosts 200 + 10 * s and up. The spines come first. */
    private static String dump(String device, String description) {
        StringBuilder text = new StringBuilder();
        for (int s = 0; s < SPINES + LEAVES; s++) {
            StringBuilder adapters = new StringBuilder();
            boolean spine = s < SPINES;
            text.append("%nvendid=0x2c9%ndevid=0xd2f2%nsysimgguid=0x%x%nswitchguid=0x%1$x(%1$x)%n".formatted(s + 1));
            text.append("Switch\t65 \"S-%016x\"\t\t# \"sw\" enhanced port 0 lid %1$d lmc 0%n".formatted(s + 1));
            for (int far = spine ? SPINES : 0; far < (spine ? SPINES + LEAVES : SPINES); far++) {
                // Cables are not in the order of the switches, so they do not all agree on the first way to a spine.
                text.append("[%d]\t\"S-%016x\"[%d]\t\t# \"sw\" lid %2$d 4xNDR%n"
                        .formatted(portTo(s, far), far + 1, portTo(far, s)));
            }
            for (int host = 0; !spine && host < HOSTS_A_LEAF; host++) {
                attach(text, adapters, s, 33 + host, 200 + 10 * s + host, "1021", "node HCA-1");
            }
            if (!device.isEmpty()) {
                attach(text, adapters, s, 65, 101 + s, device, description);
            }
            text.append(adapters);
        }
        return text.toString();
    }

    private static int portTo(int from, int to) {
        return 1 + (from + to) % (from < SPINES ? LEAVES : SPINES);
    }

    private static void attach(
            StringBuilder ports, StringBuilder adapters, int s, int port, int lid, String device, String description) {
        ports.append("[%d]\t\"H-%016x\"[1](%2$x) \t\t# \"%s\" lid %2$d 4xNDR%n".formatted(port, lid, description));
        adapters.append("%nvendid=0x2c9%ndevid=0x%s%nsysimgguid=0x%x%ncaguid=0x%x%n"
                .formatted(device, port == 65 ? s + 1 : lid, lid));
        adapters.append("Ca\t1 \"H-%016x\"\t\t# \"%s\"%n".formatted(lid, description));
        adapters.append(
                "[1](%x) \t\"S-%016x\"[%d]\t\t# lid %1$d lmc 0 \"sw\" lid %2$d 4xNDR%n".formatted(lid, s + 1, port));
    }

    private String route(String dump) throws IOException {
        return Run.fabric("route", Files.writeString(folder.resolve("fabric"), dump))
                .out();
    }

    private Run check(String tables) throws IOException {
        return Run.fabric("check", folder.resolve("fabric"), Files.writeString(folder.resolve("tables"), tables));
    }

    @ParameterizedTest
    @CsvSource({"cf09, " + DESCRIPTION, "cf09, renamed by a map", "0, " + DESCRIPTION})
    void theyAreNoHostsAndChangeNoLoad(String device, String description) throws IOException {
        Run without = check(route(dump("", "")));
        Run with = check(route(dump(device, description)));
        assertThat(with.output()).contains("7 switches, 12 hosts, 7 aggregation nodes, 26 LIDs", "Credit loops: 0");
        assertThat(with.peaks()).isEqualTo(without.peaks());
    }

    @Test
    void hostsInTheirPlacesDoFormACreditLoop() throws IOException {
        Run run = check(route(dump("1021", "node HCA-1")));
        assertThat(run.status()).isOne();
        assertThat(run.out()).contains("19 hosts", "Credit loops: at least 1");
    }

    @Test
    void theirLidsMustStillBeReached() throws IOException {
        Run run = check(route(dump("cf09", DESCRIPTION)).replace("0x0065 065", "0x0065 064"));
        assertThat(run.status()).isOne();
        assertThat(run.out()).contains("Unreachable LIDs: 1", "LID 101 (0x0065) of \"" + DESCRIPTION);
    }
}
