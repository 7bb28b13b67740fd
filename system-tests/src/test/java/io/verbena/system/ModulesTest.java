package io.verbena.system;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Testbed;
import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Holds the names of the jars' modules and what they export, on which users' descriptors depend. */
class ModulesTest {
    private static final Map<String, String> NAMES = Map.ofEntries(
            entry("mca-params", "io.verbena.mca"),
            entry("platform", "io.verbena.platform"),
            entry("mpi-spi", "io.verbena.spi"),
            entry("btl-self", "io.verbena.btl.self"),
            entry("btl-sm", "io.verbena.btl.sm"),
            entry("btl-tcp", "io.verbena.btl.tcp"),
            entry("btl-openib", "io.verbena.btl.openib"),
            entry("pml-ob1", "io.verbena.pml.ob1"),
            entry("pml-ucx", "io.verbena.pml.ucx"),
            entry("coll-ucc", "io.verbena.coll.ucc"),
            entry("mpi-runtime", "io.verbena.runtime"),
            entry("mpi-api", "io.verbena.mpi"),
            entry("mpi-mpj", "io.verbena.mpj"),
            entry("launcher", "io.verbena.launcher"),
            entry("mpi-junit", "io.verbena.junit"),
            entry("fabric", "io.verbena.fabric"));

    private static Path classes(String folder) {
        return Testbed.ROOT.resolve(folder + "/target/classes");
    }

    private static ModuleDescriptor descriptor(String folder) {
        return ModuleFinder.of(classes(folder)).findAll().iterator().next().descriptor();
    }

    @Test
    void everyJarHasItsName() {
        NAMES.forEach((folder, name) -> assertThat(descriptor(folder).name()).isEqualTo(name));
    }

    @Test
    void onlyThePublicPackagesAreExported() {
        List<ModuleDescriptor> modules =
                NAMES.keySet().stream().map(ModulesTest::descriptor).toList();
        List<ModuleDescriptor.Exports> exports =
                modules.stream().flatMap(module -> module.exports().stream()).toList();
        assertThat(exports)
                .filteredOn(export -> !export.isQualified())
                .map(ModuleDescriptor.Exports::source)
                .containsExactlyInAnyOrder(
                        "mpi",
                        "mpi",
                        "mpjbuf",
                        "mpjdev",
                        "xdev",
                        "io.verbena",
                        "mpi.ext",
                        "mpi.tool",
                        "io.verbena.junit",
                        "io.verbena.mca",
                        "io.verbena.platform.wireup",
                        "io.verbena.spi.btl",
                        "io.verbena.spi.job",
                        "io.verbena.spi.memory",
                        "io.verbena.spi.progress");
        assertThat(exports).flatMap(ModuleDescriptor.Exports::targets).isSubsetOf(NAMES.values());
        assertThat(modules)
                .noneMatch(ModuleDescriptor::isOpen)
                .flatMap(ModuleDescriptor::opens)
                .allMatch(ModuleDescriptor.Opens::isQualified);
    }

    @Test
    void theModulePathAndTheClassPathHaveTheSameServices() throws IOException {
        for (String folder : NAMES.keySet()) {
            Map<String, List<String>> listed = new HashMap<>();
            File[] files = Testbed.ROOT
                    .resolve(folder + "/src/main/resources/META-INF/services")
                    .toFile()
                    .listFiles();
            for (File file : files == null ? new File[0] : files) {
                listed.put(file.getName(), Files.readAllLines(file.toPath()));
            }
            assertThat(descriptor(folder).provides().stream()
                            .collect(Collectors.toMap(
                                    ModuleDescriptor.Provides::service, ModuleDescriptor.Provides::providers)))
                    .as(folder)
                    .isEqualTo(listed);
        }
    }
}
