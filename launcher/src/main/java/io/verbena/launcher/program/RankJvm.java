package io.verbena.launcher.program;

import io.verbena.launcher.placement.HeapShare;
import io.verbena.mca.ComponentLoader;
import io.verbena.mca.Settings;
import io.verbena.platform.jit.HotCode;
import io.verbena.platform.wireup.MpjArguments;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Builds the command of a rank's JVM. Our options come first, so that the user's win. */
public final class RankJvm {
    private static final List<String> OPTIONS = List.of(
            "--sun-misc-unsafe-memory-access=allow",

            // A flight recording adds this, and the cache serves only the modules that it was made with.
            "--add-modules=jdk.jfr",
            // A rank that is killed would leave its counters' file in /tmp.
            "-XX:-UsePerfData",
            // The JVM's warnings would otherwise land in the program's standard output.
            "-Xlog:all=off:stdout",
            "-Xlog:all=warning,aot*=off,cds*=off:stderr");

    /** With these, memory and native calls are cheap before the JIT compiler has run. */
    private static final List<String> JDK_INTERNALS = List.of("misc", "access", "foreign", "foreign.abi");

    private static final String NATIVE_MODULES = "io.verbena.platform,io.verbena.runtime,jucx,";

    /** Beside these a JVM refuses to start with an AOT cache, or drops it and the JDK's own archive too. */
    private static final List<String> AGAINST_CACHE = List.of(
            "-Xshare",
            "-XX:AOT",
            "Archive",
            "-XX:Shared",
            "ClassList",
            "-XX:Flags",
            "OptionsFile",
            "ZGC",
            "CompressedClass",
            "Compact",
            "agent",
            "--add-",
            "-module",
            "-Xbootclasspath",
            "java.system.class.loader");

    /** They stand for what differs between ranks. No real argument can hold a NUL. */
    private static final String RANK = "\0rank";

    private static final String SIZE = "\0size";

    private RankJvm() {}

    /**
     * Returns the words to execute on this host, which {@link #forRank} completes.
     *
     * @param environment the rank's
     * @param ranksOnHost how many ranks share this host's memory
     * @param acrossHosts whether the job has ranks on other hosts too
     */
    public static List<String> command(
            JavaCommand java,
            Path directory,
            Map<String, String> environment,
            Settings settings,
            int ranksOnHost,
            boolean acrossHosts) {
        List<String> userOptions = new ArrayList<>(java.options());
        for (String variable : Installation.JVM_VARIABLES) {
            userOptions.addAll(JavaCommand.optionsIn(variable, environment, directory));
        }
        List<String> words = new ArrayList<>();
        words.add(
                java.java().equals(JavaCommand.JAVA)
                        ? Installation.jdk() + "/bin/java"
                        : checked(java.java(), directory));
        Api api = apiOf(java, directory, environment, settings);
        JavaCommand modular = ModulePath.withLibrary(java, directory, api);
        words.add("--enable-native-access=" + (modular == null ? "" : NATIVE_MODULES + api.module() + ",")
                + "ALL-UNNAMED");
        for (String name : JDK_INTERNALS) {
            words.add("--add-exports=java.base/jdk.internal." + name
                    + (modular == null ? "=ALL-UNNAMED" : "=io.verbena.platform"));
        }
        words.addAll(OPTIONS);
        String cache = System.getProperty("verbena.rankCache");
        if (cache != null && java.java().equals(JavaCommand.JAVA)) {
            words.addAll(cacheOptions(
                    Path.of(cache),
                    api,
                    modular != null,
                    HeapShare.isWide(settings, userOptions),
                    acrossHosts,
                    userOptions));
        }
        if (userOptions.stream().noneMatch(RankJvm::mayChooseCollector)) {
            // G1 fences after a store to an old object, and so waits for the last message to reach the other core.
            words.add("-XX:+UseParallelGC");
        }
        words.addAll(HeapShare.jvmOptions(settings, ranksOnHost, userOptions));
        if (!Installation.home().isEmpty()) {
            words.add("-Dverbena.home=" + Installation.home());
        }
        // An agent or a custom loader may add places that the class path does not show.
        if (suitsCache(userOptions) && !Installation.home().isEmpty()) {
            words.add("-D" + ComponentLoader.LIBRARIES_PROPERTY + "=" + Installation.libraryJars());
        }
        words.addAll(modular == null ? java.options() : modular.options());
        String classPath = java.applicationPath(environment);
        // As for java itself, a main module has no class path unless it is given one.
        if (modular == null || java.form() != JavaCommand.Form.OTHER || !classPath.equals(".")) {
            words.addAll(List.of("-cp", modular == null ? Installation.around(classPath, api) : classPath));
        }
        if (java.form() == JavaCommand.Form.JAR) {
            JarManifest manifest = new JarManifest(directory.resolve(java.target()));
            words.addAll(manifest.jvmOptions());
            words.add(manifest.mainClass());
        } else if (java.form() != JavaCommand.Form.OTHER) {
            words.add(java.target());
        }
        List<String> arguments = new ArrayList<>(java.arguments());
        // The words that name a main module are among the arguments.
        int first = java.form() != JavaCommand.Form.OTHER
                ? 0
                : arguments.isEmpty() || arguments.getFirst().contains("=") ? 1 : 2;
        if (api == Api.MPJ
                && first <= arguments.size()
                && !MpjArguments.areLeading(arguments.subList(first, arguments.size()))) {
            arguments.addAll(first, MpjArguments.of(RANK, SIZE));
        }
        words.addAll(arguments);
        return words;
    }

    /** Completes a {@link #command} for one rank. */
    public static List<String> forRank(List<String> command, String rank, String size) {
        List<String> words = new ArrayList<>(command);
        Collections.replaceAll(words, RANK, rank);
        Collections.replaceAll(words, SIZE, size);
        return words;
    }

    private static Api apiOf(JavaCommand java, Path directory, Map<String, String> environment, Settings settings) {
        Api chosen = settings.get(Api.CHOICE);
        if (chosen != Api.AUTO) {
            return chosen;
        }
        if (ModulePath.requires(java, directory, Api.MPJ)) {
            return Api.MPJ;
        }
        if (java.form() == JavaCommand.Form.SOURCE) {
            return CompiledSource.likelyApi(directory.resolve(java.target()));
        }
        if (java.form() == JavaCommand.Form.OTHER || Installation.home().isEmpty()) {
            return Api.OPENMPI;
        }
        String main = java.form() == JavaCommand.Form.JAR
                ? new JarManifest(directory.resolve(java.target())).mainClass()
                : java.target();
        return ApiUse.of(main, ClassPathEntries.expand(java.applicationPath(environment), directory));
    }

    /** The cache for modules holds classes that are not linked, so it serves any module graph, but has no hot methods. */
    private static List<String> cacheOptions(
            Path cache, Api api, boolean modular, boolean wide, boolean acrossHosts, List<String> userOptions) {
        List<String> judged = new ArrayList<>();
        for (String option : userOptions) {
            if (!modular || !(option.startsWith("--module-path=") || option.startsWith("--add-"))) {
                judged.add(option);
            }
        }
        if (!suitsCache(judged)) {
            return List.of();
        }
        String name = modular ? "modules" : api.cacheName() + (wide ? "-wide" : "");
        // Only some kinds of job have one that holds TCP too, and none has where the training could open no socket.
        Path withTcp = cache.resolveSibling(name + "-hosts.aot");
        List<String> options = new ArrayList<>(List.of("-XX:AOTCache="
                + (acrossHosts && Files.isReadable(withTcp) ? withTcp : cache.resolveSibling(name + ".aot"))));
        options.addAll(wide ? List.of("-XX:-UseCompressedOops") : List.of());
        options.addAll(modular ? List.of() : jitOptions(cache.resolveSibling(api.cacheName())));
        return options;
    }

    /** See {@link io.verbena.platform.jit.Hot}. None of these keeps C2 from other methods. They may not outlive JDK 25. */
    private static List<String> jitOptions(Path cache) {
        return Runtime.version().feature() != 25
                ? List.of()
                : List.of(
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:+UnlockExperimentalVMOptions",
                        "-XX:+AOTCompileEagerly",
                        "-XX:Tier0ProfileDelayFactor=1",
                        // Times 200 calls. By then C1's slower code has cost about as much as compiling with C2 will.
                        "-XX:Tier2ProfileDelayFactor=2000",
                        // Otherwise a loop ends that delay after 16,384 turns.
                        "-XX:Tier2BackedgeNotifyFreqLog=20",
                        // Otherwise C1 inlines hardly any method that computes with longs.
                        "-XX:C1InlineStackLimit=16",
                        "-XX:CompileCommandFile=" + cache + HotMethods.COMMANDS,
                        "-D" + HotCode.CLASSES_PROPERTY + "=" + cache + HotMethods.CLASSES);
    }

    /** A JVM that is given two collectors does not start, so a file of options counts as a choice. */
    private static boolean mayChooseCollector(String options) {
        return options.matches("(?s)(.*\\s)?[\"']?@.*")
                || options.matches("(?s).*-XX:([+-]Use\\w+GC\\b|[+-]?G1|MaxGCPause|Flags|VMOptionsFile).*");
    }

    private static boolean suitsCache(List<String> userOptions) {
        String options = String.join(" ", userOptions);
        for (String unsuitable : AGAINST_CACHE) {
            if (options.contains(unsuitable)) {
                return false;
            }
        }
        return true;
    }

    /** An older JVM would only complain of our options. */
    private static String checked(String java, Path directory) {
        Properties release = new Properties();
        try (InputStream in =
                Files.newInputStream(directory.resolve(java).toRealPath().resolveSibling("../release"))) {
            release.load(in);
            String version = release.getProperty("JAVA_VERSION", "").replace("\"", "");
            if (version.startsWith("1.") || Runtime.Version.parse(version).feature() < 25) {
                throw new ProgramException(
                        ProgramException.NOT_RUNNABLE,
                        java + " is Java " + version + ", and Verbena needs 25 or later.",
                        "Write just java, which stands for " + Installation.jdk() + ".");
            }
            return java;
        } catch (IOException | IllegalArgumentException versionUnknown) {
            return java;
        }
    }
}
