package io.verbena.system;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

/** Holds the rules that docs/architecture.md states. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importPackages(
                    "mpi",
                    "io.verbena.mca",
                    "io.verbena.platform",
                    "io.verbena.spi",
                    "io.verbena.btl",
                    "io.verbena.pml",
                    "io.verbena.runtime",
                    "io.verbena.launcher",
                    "io.verbena.fabric");

    @Test
    void aModuleSeesOnlyThoseBelowIt() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("mca")
                .definedBy("io.verbena.mca..")
                .layer("platform")
                .definedBy("io.verbena.platform..")
                .layer("spi")
                .definedBy("io.verbena.spi..")
                .layer("components")
                .definedBy("io.verbena.btl..", "io.verbena.pml..")
                .layer("runtime")
                .definedBy("io.verbena.runtime..")
                .layer("api")
                .definedBy("mpi..")
                .layer("launcher")
                .definedBy("io.verbena.launcher..")
                .layer("fabric")
                .definedBy("io.verbena.fabric..")
                .whereLayer("mca")
                .mayNotAccessAnyLayer()
                .whereLayer("fabric")
                .mayNotAccessAnyLayer()
                .whereLayer("platform")
                .mayOnlyAccessLayers("mca")
                .whereLayer("spi")
                .mayOnlyAccessLayers("mca", "platform")
                .whereLayer("components")
                .mayOnlyAccessLayers("mca", "platform", "spi")
                .whereLayer("runtime")
                .mayOnlyAccessLayers("mca", "platform", "spi")
                .whereLayer("launcher")
                .mayOnlyAccessLayers("mca", "platform")
                .whereLayer("api")
                .mayOnlyAccessLayers("mca", "platform", "spi", "runtime")
                .check(PRODUCT);
    }

    @Test
    void componentsDoNotSeeOneAnother() {
        slices().matching("io.verbena.[btl|pml].(*)..")
                .should()
                .notDependOnEachOther()
                .check(PRODUCT);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.verbena.(**)").should().beFreeOfCycles().check(PRODUCT);
        noClasses()
                .that()
                .resideInAPackage("mpi")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("mpi.*..")
                .check(PRODUCT);
    }
}
