package io.verbena.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import io.verbena.fabric.model.Fabric;
import io.verbena.fabric.model.FatTree;
import io.verbena.fabric.model.IbPort;
import io.verbena.fabric.model.LftSet;
import io.verbena.fabric.text.IbnetdiscoverReader;
import io.verbena.fabric.text.IbnetdiscoverWriter;
import io.verbena.fabric.text.LftReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sets our tables beside the real OpenSM's, on a fabric that ibsim simulates. */
class OpenSmTest {
    @TempDir
    Path folder;

    @BeforeAll
    static void requireTheTestBed() {
        boolean present = Stream.of("/usr/bin/ibsim", "/usr/sbin/opensm", "/usr/sbin/ibtracert")
                .allMatch(tool -> new File(tool).exists());
        if (!Boolean.getBoolean("verbena.testbed.required")) {
            Assumptions.assumeTrue(present, "ibsim-utils, opensm or infiniband-diags is not installed");
        }
    }

    private void simulate(String options, String script) throws IOException, InterruptedException {
        Path log = folder.resolve("log");
        Process process = new ProcessBuilder(
                        "timeout",
                        "120",
                        System.getProperty("verbena.root") + "/testbed/simulated-fabric",
                        "model",
                        options,
                        "sh",
                        "-ec",
                        script)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        assertThat(process.waitFor()).as(() -> contentOf(log.toFile())).isZero();
    }

    /** Has OpenSM route a model, and returns the file of what ibnetdiscover then sees. */
    private Path discover(Fabric model, int lmc) throws IOException, InterruptedException {
        Files.writeString(folder.resolve("model"), IbnetdiscoverWriter.write(model));
        simulate("--lmc " + lmc + " -R minhop", "ibnetdiscover >discovered; cp $OSM_TMP_DIR/opensm-lfts.dump minhop");
        return folder.resolve("discovered");
    }

    @ParameterizedTest
    @CsvSource({
        "32, 8, 2, 0",
        "16, 8, 1, 0",
        "128, 8, 2, 0",
        "32, 8, 2, 1",
        "72, 12, 2, 2",
        "72, 12, 0, 3",
        "100, 8, 2, 4",
        "48, 12, 3, 5"
    })
    void ourBusiestLinkCarriesNoMoreThanMinhops(int hosts, int radix, int lmc, long damage) throws Exception {
        Path fabric = discover(FatTree.of(hosts, radix, lmc, damage == 0 ? null : new Random(damage)), lmc);
        Run ours = Run.fabric(
                "check",
                fabric,
                Files.writeString(
                        folder.resolve("ours"), Run.fabric("route", fabric).output()));
        Run minhop = Run.fabric("check", fabric, folder.resolve("minhop"));

        // With more LIDs than that, the least used neighbour decides. OpenSM's search for it keeps the minimum of ports
        // that it has already ruled out, and so does not always find it.
        if (1 << lmc <= radix / 2) {
            assertThat(folder.resolve("minhop"))
                    .hasContent(Run.fabric("route", "--offsetting", "rounds", fabric)
                            .output());
        }
        assertThat(ours.status()).as(ours.out()).isZero();
        assertThat(ours.peaks())
                .zipSatisfy(minhop.peaks(), (our, their) -> assertThat(our).isLessThanOrEqualTo(their));
    }

    @Test
    void openSmLoadsOurTablesAndIbtracertFollowsThem() throws Exception {
        Path file = discover(FatTree.of(48, 8, 2, new Random(6)), 2);
        Path ours = Files.writeString(
                folder.resolve("ours"), Run.fabric("route", file).output());
        Fabric fabric = IbnetdiscoverReader.read(file);
        LftSet tables = LftReader.read(ours, fabric);
        // OpenSM falls back on minhop if it cannot load a file, so the two must differ.
        assertThat(Samples.text(tables)).isNotEqualTo(Samples.text(LftReader.read(folder.resolve("minhop"), fabric)));

        StringBuilder script = new StringBuilder("dump_fts >loaded\n");
        List<Integer> expected = new ArrayList<>();
        IbPort source = fabric.hosts().getFirst();
        for (IbPort host :
                fabric.hosts().subList(fabric.hosts().size() - 6, fabric.hosts().size())) {
            for (int lid = host.baseLid(); lid < host.baseLid() + host.lidCount(); lid++) {
                script.append("ibtracert " + source.baseLid() + " " + lid + " >>traces\n");
                for (IbPort out = source; out.leadsToSwitch(); ) {
                    expected.add(out.number());
                    out = out.peer().node().port(tables.port(out.peer().node().index(), lid));
                }
                expected.add(host.exit().number());
            }
        }
        simulate("--lmc 2 -R file -U ours", script.toString());

        assertThat(Samples.text(LftReader.read(folder.resolve("loaded"), fabric)))
                .isEqualTo(Samples.text(tables));
        assertThat(Pattern.compile("(?m)^\\[(\\d+)] ->")
                        .matcher(Files.readString(folder.resolve("traces")))
                        .results())
                .extracting(hop -> Integer.valueOf(hop.group(1)))
                .isEqualTo(expected);
    }
}
