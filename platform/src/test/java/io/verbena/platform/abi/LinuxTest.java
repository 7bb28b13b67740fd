package io.verbena.platform.abi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Has each architecture's C compiler check every constant and offset against its own headers. */
class LinuxTest {
    static final List<Architecture> ARCHITECTURES = List.of(Architecture.X86_64, Architecture.AARCH64);

    private static final String HEADERS = """
            errno.h fcntl.h poll.h stddef.h unistd.h linux/capability.h linux/magic.h linux/membarrier.h netinet/in.h
            netinet/tcp.h sys/epoll.h sys/mman.h sys/prctl.h sys/socket.h sys/statfs.h sys/syscall.h sys/uio.h sys/un.h
            """;

    @ParameterizedTest
    @FieldSource("ARCHITECTURES")
    void agreesWithTheHeaders(Architecture architecture, @TempDir Path folder) throws Exception {
        String compiler = "/usr/bin/" + architecture.name() + "-linux-gnu-gcc";
        assumeTrue(
                Boolean.getBoolean("verbena.testbed.required") || Files.exists(Path.of(compiler)),
                compiler + " is not installed");
        Map<String, Integer> ours = new TreeMap<>();
        for (Field constant : Linux.class.getFields()) {
            ours.put(expressionFor(constant.getName()), constant.getInt(null));
        }
        ours.put(expressionFor("EPOLL_EVENT__DATA"), architecture.epollEventData());
        ours.put(expressionFor("SIZEOF_EPOLL_EVENT"), architecture.epollEventData() + Long.BYTES);
        ours.put(expressionFor("SOCKADDR_IN6__SIN6_PORT"), Linux.SOCKADDR_IN__SIN_PORT);
        ours.put("SYS_membarrier", architecture.membarrier());
        StringBuilder source = new StringBuilder(HEADERS.replaceAll("(\\S+)\\s", "#include <$1>\n"));
        ours.forEach((expression, value) ->
                source.append("_Static_assert(%s == %d, \"%1$s\");%n".formatted(expression, value)));
        Path probe = Files.writeString(folder.resolve("probe.c"), source);

        Process gcc = new ProcessBuilder("timeout", "120", compiler, "-D_GNU_SOURCE", "-fsyntax-only", probe.toString())
                .redirectErrorStream(true)
                .start();

        assertThat(gcc.getInputStream()).hasContent("");
        assertThat(gcc.waitFor()).isZero();
        assertThat(ours).hasSizeGreaterThan(80);
    }

    private static String expressionFor(String constant) {
        String name = constant.toLowerCase(Locale.ROOT);
        if (name.startsWith("sizeof_")) {
            return name.replace("sizeof_", "sizeof(struct ") + ")";
        }
        return name.contains("__") ? "offsetof(struct " + name.replace("__", ", ") + ")" : constant;
    }
}
