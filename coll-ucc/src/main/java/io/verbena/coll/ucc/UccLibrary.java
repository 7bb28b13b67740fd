package io.verbena.coll.ucc;

import io.verbena.mca.VerbenaException;
import io.verbena.platform.linux.Libc;
import io.verbena.platform.linux.NativeLibrary;
import io.verbena.platform.linux.ProcFs;
import io.verbena.spi.ucx.UcxEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Loads libucc in a way that leaves the JVM whole. */
final class UccLibrary {
    private static final String FILE = "libucc.so.1";

    private UccLibrary() {}

    static NativeLibrary open(String folder) {
        UcxEnvironment.prepare();
        Libc.setenv("UCC_LOG_FILE", "stderr", false);
        // With more than two operands in a step, each rank would add them in its own order and get its own bits.
        Libc.setenv("UCC_TL_UCP_ALLREDUCE_KN_RADIX", "2", false);
        String file = FILE;
        if (!folder.isEmpty()) {
            Path directory = Path.of(folder).toAbsolutePath();
            checkOneUcx(directory);
            file = directory.resolve(FILE).toString();
        }
        try {
            return NativeLibrary.open(file);
        } catch (IllegalArgumentException e) {
            throw new VerbenaException(
                    file + " cannot be loaded: it, or a library that it needs, is missing or is for another system.",
                    "Install UCC, and name its lib folder in coll_ucc_library_dir.",
                    e);
        }
    }

    /** UCC would bind to the UCX that is loaded already, and a function that is missing there would end the process. */
    private static void checkOneUcx(Path directory) {
        Path own = directory.resolve("libucs.so.0");
        try {
            Matcher loaded = Pattern.compile(" (/.*/libucs\\.so[.0-9]*)\n").matcher(ProcFs.maps());
            if (Files.exists(own) && loaded.find() && !Files.isSameFile(own, Path.of(loaded.group(1)))) {
                throw new VerbenaException(
                        "UCC in " + directory + " has a UCX of its own, but pml ucx has loaded " + loaded.group(1)
                                + ".",
                        "Set pml_ucx_library_dir to " + directory + " too, or use --mca pml ob1.");
            }
        } catch (IOException e) {
            throw new VerbenaException(
                    "the libraries of this process cannot be listed: " + e.getMessage(), "Mount procfs.", e);
        }
    }

    static String describe(NativeLibrary ucc, int status) {
        return ucc.string("ucc_status_string", status);
    }
}
