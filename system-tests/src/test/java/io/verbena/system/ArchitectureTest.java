package io.verbena.system;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.verbena.platform.memory.NativeCall;
import io.verbena.runtime.comm.CommCore;
import io.verbena.spi.memory.Payload;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.lang.foreign.SymbolLookup;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import mpi.Comm;
import org.junit.jupiter.api.Test;

/** Holds the rules that docs/contributors/architecture.md states. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.matches(Pattern.compile(".*/io/verbena/(system|junit|bench)/.*")))
            .importPackages("mpi", "io.verbena");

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
                .definedBy("io.verbena.btl..", "io.verbena.pml..", "io.verbena.coll..")
                .layer("runtime")
                .definedBy("io.verbena.runtime..")
                .layer("api")
                .definedBy("mpi..", "io.verbena", "io.verbena.api..", "io.verbena.codec..")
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
                .mayOnlyAccessLayers("mca", "platform", "spi", "runtime", "launcher")
                .check(PRODUCT);
    }

    /** Ranks have no launcher on their class path. */
    @Test
    void oneClassOfTheApiNamesTheLauncher() {
        noClasses()
                .that()
                .resideOutsideOfPackages("io.verbena.launcher..", "io.verbena.junit..")
                .and()
                .doNotHaveSimpleName("LaunchedJob")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.verbena.launcher..")
                .check(PRODUCT);
    }

    @Test
    void componentsDoNotSeeOneAnother() {
        slices().matching("io.verbena.[btl|pml|coll].(*)..")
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

    @Test
    void onlyThePlatformLinksNativeCodeOrUsesTheJdksInternals() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.verbena.platform.memory")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("jdk\\.internal\\..*|java\\.lang\\.foreign\\.Linker.*")
                .check(PRODUCT);
        noClasses()
                .that()
                .resideOutsideOfPackage("io.verbena.platform..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(SymbolLookup.class)
                .orShould()
                .callMethod(NativeCall.class, "libc", String.class)
                .check(PRODUCT);
    }

    /** The one exception lies below the platform, and reads the host's name. */
    @Test
    void onlyThePlatformNamesProcfsAndSysfs() throws IOException {
        Set<String> naming = new HashSet<>();
        for (JavaClass type : PRODUCT) {
            if (!type.getName().startsWith("io.verbena.platform.")) {
                try (InputStream in =
                        type.getSource().orElseThrow().getUri().toURL().openStream()) {
                    for (PoolEntry entry :
                            ClassFile.of().parse(in.readAllBytes()).constantPool()) {
                        if (entry instanceof StringEntry text
                                && text.stringValue().matches("/(proc|sys)(/.*)?")) {
                            naming.add(type.getName());
                        }
                    }
                }
            }
        }
        assertThat(naming).containsExactly("io.verbena.mca.Log");
    }

    /** An API is written against the runtime's root package, and the handles and values that its methods take. */
    @Test
    void anApiSeesNothingOfHowTheRuntimeWorks() {
        noClasses()
                .that()
                .resideInAnyPackage("mpi..", "io.verbena", "io.verbena.codec..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "..runtime.instance..",
                        "..runtime.progress..",
                        "..runtime.wireup..",
                        "..runtime.buffer..",
                        "..runtime.diagnosis..",
                        "..runtime.coll.schedule..",
                        "..spi.btl..",
                        "..spi.job..",
                        "..platform.linux..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(CommCore.class, Pml.class, Payload.class)
                .check(PRODUCT);
    }

    @Test
    void theRuntimeAndTheContractsHaveNoStaticState() {
        fields().that()
                .areStatic()
                .and()
                .areDeclaredInClassesThat()
                .resideInAnyPackage("io.verbena.runtime..", "io.verbena.spi..")
                .should()
                .beFinal()
                .check(PRODUCT);
    }

    @Test
    void onlyTheOutermostLayerEndsTheJvm() {
        assertThat(callersOf(System.class, "exit")).containsExactlyInAnyOrder("OmpiInfo", "FabricCommand");
        assertThat(callersOf(Runtime.class, "exit")).isEmpty();
        assertThat(callersOf(Runtime.class, "halt"))
                .containsExactlyInAnyOrder("ProcessRuntime", "Mpirun", "DaemonMain");
    }

    /** Whoever needs to wait calls {@code ProgressEngine.await}, and writes no loop of its own. */
    @Test
    void onlyTheEngineDrivesProgress() {
        for (String method : List.of("poll", "sweep")) {
            assertThat(callersOf(Progress.class, method))
                    .contains("ProgressEngine")
                    .isSubsetOf("ProgressEngine", "HelperThread");
        }
        // The two locks spin only on holders that never wait.
        assertThat(callersOf(Thread.class, "onSpinWait")).containsOnly("ProgressEngine", "ProgressToken", "WindowLock");
    }

    @Test
    void aNameMeansOneClassAndEveryPackageSaysWhatItIsFor() {
        List<JavaClass> classes =
                PRODUCT.stream().filter(JavaClass::isTopLevelClass).toList();
        assertThat(classes.stream().map(JavaClass::getSimpleName).filter(name -> !name.endsWith("-info")))
                .doesNotHaveDuplicates();
        for (JavaClass type : classes) {
            assertThat(type.getPackage().tryGetPackageInfo())
                    .as(type.getPackageName())
                    .isPresent();
        }
        assertThat(Comm.class.getSuperclass()).isEqualTo(Object.class);
    }

    private static Set<String> callersOf(Class<?> owner, String method) {
        return PRODUCT.stream()
                .flatMap(type -> type.getMethodCallsFromSelf().stream())
                .filter(call ->
                        call.getName().equals(method) && call.getTargetOwner().isEquivalentTo(owner))
                .map(call -> call.getOriginOwner().getSimpleName())
                .collect(Collectors.toSet());
    }
}
