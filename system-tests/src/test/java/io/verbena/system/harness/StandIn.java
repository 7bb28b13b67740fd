package io.verbena.system.harness;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Builds a shared library that stands in for a real one, from a C file among the tests' resources. */
public final class StandIn {
    private StandIn() {}

    /** Returns the library's path. */
    public static String build(String source, Path library, String... options) throws IOException {
        Testbed.requirePrograms("gcc");
        Path copy = library.resolveSibling(source);
        try (InputStream in = StandIn.class.getResourceAsStream("/" + source)) {
            Files.copy(in, copy);
        }
        Command.of("gcc", "-shared", "-fPIC", "-o", library.toString(), copy.toString())
                .with(options)
                .run()
                .assertHealthy();
        return library.toString();
    }

    /** Makes a folder a value for {@code pml_ucx_library_dir}, in which the file's functions come before the current UCX's. */
    public static void beforeUcx(String source, Path folder, String... libraries) throws IOException {
        UcxBed.requireCurrent();
        List<String> options = new ArrayList<>(List.of(
                "-I" + UcxBed.CURRENT.resolveSibling("include"),
                "-Wl,-soname,stand-in,--no-as-needed,-rpath," + UcxBed.CURRENT,
                UcxBed.CURRENT + "/libucp.so.0"));
        options.addAll(List.of(libraries));
        build(source, folder.resolve("libucp.so.0"), options.toArray(String[]::new));
    }
}
