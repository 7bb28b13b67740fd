package io.verbena.coll.ucc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Has each architecture's C compiler check every constant and offset against UCC's headers. */
class UccAbiTest {
    private static final String HOME = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    private static final Path HEADERS =
            Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", HOME + "/.cache"), "verbena-ucc", "include");

    @ParameterizedTest
    @ValueSource(strings = {"x86_64", "aarch64"})
    void agreesWithTheHeaders(String architecture, @TempDir Path folder) throws Exception {
        String compiler = "/usr/bin/" + architecture + "-linux-gnu-gcc";
        assumeTrue(
                Boolean.getBoolean("verbena.testbed.required")
                        || (Files.exists(Path.of(compiler)) && Files.exists(HEADERS)),
                compiler + " is not installed, or testbed/current-ucx --ucc has not been run");
        List<String> claims = new ArrayList<>();
        for (Field constant : UccAbi.class.getDeclaredFields()) {
            if (constant.getName().startsWith("UC")) {
                claims.add(expressionFor(constant.getName()) + " == " + constant.getInt(null));
            }
        }
        for (String type :
                "ucc_lib_params ucc_context_params ucc_team_params ucc_coll_args ucp_params".split(" ", -1)) {
            claims.add("sizeof(" + type + "_t) <= " + UccAbi.STRUCTURE_ROOM);
        }
        for (String type :
                "status thread_mode coll_type reduction_op memory_type ep_range_type ep_map_type".split(" ", -1)) {
            claims.add("sizeof(ucc_" + type + "_t) == 4");
        }
        claims.add("sizeof(ucc_datatype_t) == 8 && sizeof(ucc_count_t) == 8 && sizeof(ucs_status_t) == 1");
        StringBuilder source = new StringBuilder("#include <ucc/api/ucc.h>\n#include <ucp/api/ucp.h>\n");
        claims.forEach(claim -> source.append("_Static_assert(%s, \"%1$s\");%n".formatted(claim)));
        Path probe = Files.writeString(folder.resolve("probe.c"), source);
        Process gcc = new ProcessBuilder("timeout", "120", compiler, "-I" + HEADERS, "-fsyntax-only", probe.toString())
                .redirectErrorStream(true)
                .start();
        assertThat(gcc.getInputStream()).hasContent("");
        assertThat(gcc.waitFor()).isZero();
        assertThat(claims).hasSizeGreaterThan(80);
    }

    private static String expressionFor(String constant) {
        String name = constant.toLowerCase(Locale.ROOT);
        return name.contains("__")
                ? "offsetof(" + name.replaceFirst("__", "_t, ").replace("__", ".") + ")"
                : constant;
    }
}
