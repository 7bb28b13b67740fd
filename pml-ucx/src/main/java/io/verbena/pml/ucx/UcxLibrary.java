package io.verbena.pml.ucx;

import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.Libc;
import io.verbena.platform.linux.NativeLibrary;
import io.verbena.platform.linux.ProcFs;
import io.verbena.spi.rcache.RcacheParams;
import io.verbena.spi.ucx.UcxEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.openucx.jucx.NativeLibs;

/** UCX's shared libraries, loaded once and in a way that leaves the JVM whole. */
final class UcxLibrary {
    /** The sizes from which UCX registers a buffer. */
    static final List<String> THRESHOLDS = List.of("ZCOPY_THRESH", "RNDV_THRESH");

    private static final String FILE = "libucp.so.0";

    private static @Nullable UcxLibrary loaded;

    private final NativeLibrary symbols;

    private UcxLibrary(NativeLibrary symbols) {
        this.symbols = symbols;
    }

    /** Throws {@link VerbenaException} if UCX is not there. */
    static synchronized UcxLibrary load(Settings settings) {
        if (loaded == null) {
            UcxEnvironment.prepare();
            NativeLibrary symbols = open(settings.get(UcxParams.LIBRARY_DIR));
            Ucp.link(symbols);
            loaded = new UcxLibrary(symbols);
            // 1.13 ignores our handles in too many places.
            if (UcxSupport.hostHasRdmaDevice() && RcacheParams.caches(settings) && isAtLeast(1, 14)) {
                countOnOurCache(settings.get(UcxParams.MIN_REGISTERED));
            }
        }
        return loaded;
    }

    /**
     * UCX picks a protocol by its cost, and without a cache of its own it charges every message for a registration, handle
     * or not. So it is told that registering is as cheap as a look-up, and to copy the messages that get no handle.
     */
    private static void countOnOurCache(long minSize) {
        Libc.setenv("UCX_IB_MEM_REG_OVERHEAD", "180ns", false);
        Libc.setenv("UCX_IB_MEM_REG_GROWTH", "0ns", false);
        for (String threshold : THRESHOLDS) {
            Libc.setenv("UCX_" + threshold, Long.toString(minSize), false);
        }
    }

    /** The functions of libucp and of the libraries that it needs. Valid after {@link #load}. */
    static synchronized NativeLibrary symbols() {
        return Objects.requireNonNull(loaded).symbols;
    }

    private static NativeLibrary open(String folder) {
        String file =
                folder.isEmpty() ? FILE : Path.of(folder, FILE).toAbsolutePath().toString();
        try {
            return NativeLibrary.open(file);
        } catch (IllegalArgumentException e) {
            throw new VerbenaException(
                    file + " cannot be loaded: it, or a library that it needs, is missing or is for another system.",
                    "Install UCX (Debian: libucx0), name its lib folder in pml_ucx_library_dir, or use --mca pml ob1.",
                    e);
        }
    }

    String version() {
        return symbols.string("ucp_get_version_string");
    }

    /** Valid after {@link #load}. */
    static boolean isAtLeast(int major, int minor) {
        String[] parts = symbols().string("ucp_get_version_string").split("\\.", -1);
        int ours = Integer.parseInt(parts[0]);
        return ours > major || (ours == major && Integer.parseInt(parts[1]) >= minor);
    }

    /** Loads jucx's own library, which binds to the UCX that is loaded already. */
    void loadJucx() {
        try {
            NativeLibs.load();
            deleteUnpackedJucx();
        } catch (LinkageError | IOException e) {
            throw new VerbenaException(
                    "jucx cannot be loaded: " + e.getMessage(),
                    "It needs x86-64, libstdc++, and a java.io.tmpdir that can be written and allows execution. Or use --mca pml ob1.",
                    e);
        }
    }

    /** jucx unpacks its library into a folder that it removes at exit, which a killed rank would leave behind. */
    private static void deleteUnpackedJucx() throws IOException {
        Matcher mapping =
                Pattern.compile(" (/.*/jucx\\d+)/(libjucx_\\w+\\.so)\n").matcher(ProcFs.maps());
        if (mapping.find()) {
            Files.deleteIfExists(Path.of(mapping.group(1), mapping.group(2)));
            Files.deleteIfExists(Path.of(mapping.group(1)));
        }
    }
}
