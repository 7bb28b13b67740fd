package io.verbena.launcher.info;

import io.verbena.mca.Component;
import io.verbena.mca.Settings;
import io.verbena.mca.SettingsLoader;
import io.verbena.mca.VerbenaException;
import io.verbena.mca.VerbenaVersion;
import io.verbena.platform.linux.LocalHost;
import java.net.URI;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** The lines of ompi_info about the installation, the JVM and the host. */
final class InstallationFacts {
    private static final String ARCHITECTURE = System.getProperty("os.arch") + "-linux";

    private final InfoFormat format;

    InstallationFacts(InfoFormat format) {
        this.format = format;
    }

    /** A third-party component has the version in its jar's manifest, if that gives one. */
    static String versionOf(Component component) {
        Package owner = component.getClass().getPackage();
        String version =
                owner.getName().startsWith("io.verbena.") ? VerbenaVersion.NUMBER : owner.getImplementationVersion();
        return version == null ? "0" : version;
    }

    void print(InfoOptions options) {
        boolean summary = options.wantsSummary();
        if (summary) {
            format.fact("Package", "package", "Verbena");
        }
        if (summary || options.version) {
            format.fact("Verbena", "ompi:version:full", VerbenaVersion.NUMBER);
        }
        if (summary) {
            format.fact("MPI API", "mpi-api:version:full", "4.1.0");
            format.fact("Java bindings", "bindings:java", "yes");
        }
        if (summary && options.paths.isEmpty()) {
            printPath(options.all ? "all" : "prefix");
        }
        options.paths.forEach(this::printPath);
        if (summary || options.config) {
            format.fact("Java version", "java:version", Runtime.version().toString());
            format.fact("Java home", "java:home", System.getProperty("java.home"));
        }
        if (summary || options.config || options.arch) {
            format.fact("Architecture", "config:arch", ARCHITECTURE);
        }
        if (summary || options.config || options.hostname) {
            format.fact("Host", "config:host", LocalHost.name());
        }
    }

    private void printPath(String name) {
        Path home = Path.of(System.getProperty("verbena.home", "")).toAbsolutePath();
        Map<String, Object> folders = new LinkedHashMap<>();
        folders.put("Prefix", home);
        folders.put("Bindir", home.resolve("bin"));
        folders.put("Libdir", libraryFolder());
        folders.put(
                "Sysconfdir",
                new SettingsLoader()
                        .configurationFolder()
                        .orElse(home.resolve("etc").toFile()));
        if (!name.equals("all") && folders.keySet().stream().noneMatch(name::equalsIgnoreCase)) {
            throw new VerbenaException(
                    "There is no path \"" + name + "\".", "Give --path prefix, bindir, libdir, sysconfdir or all.");
        }
        folders.forEach((label, folder) -> {
            if (name.equals("all") || name.equalsIgnoreCase(label)) {
                format.fact(label, "path:" + label.toLowerCase(Locale.ROOT), folder.toString());
            }
        });
    }

    private static Path libraryFolder() {
        String jar = Settings.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString();
        return Objects.requireNonNull(Path.of(URI.create(jar)).getParent());
    }
}
