package io.verbena.btl.openib.binding;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.btl.openib.verbs.CompletionQueue;
import io.verbena.btl.openib.verbs.CompletionStatus;
import io.verbena.btl.openib.verbs.DatagramQueue;
import io.verbena.btl.openib.verbs.WorkQueue;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Has a C compiler work out every constant and offset of the binding from the real headers. */
class VerbsAbiTest {
    private static final List<String> HEADERS = List.of(
            "stddef.h",
            "infiniband/verbs.h",
            "infiniband/ib.h",
            "infiniband/sa.h",
            "infiniband/umad_types.h",
            "infiniband/umad_sa.h",
            "rdma/rdma_cma.h");

    @ParameterizedTest
    @ValueSource(strings = {"x86_64", "aarch64"})
    void agreesWithTheHeaders(String architecture, @TempDir Path folder) throws Exception {
        String compiler = "/usr/bin/" + architecture + "-linux-gnu-gcc";
        Tools.require(
                compiler,
                "/usr/include/infiniband/verbs.h",
                "/usr/include/infiniband/umad_sa.h",
                "/usr/include/rdma/rdma_cma.h");
        Map<String, Integer> ours = expressions();
        StringBuilder probe = new StringBuilder();
        HEADERS.forEach(header -> probe.append("#include <" + header + ">\n"));
        ours.forEach((expression, value) ->
                probe.append("_Static_assert((int) %s == %d, \"%1$s\");%n".formatted(expression, value)));
        Files.writeString(folder.resolve("probe.c"), probe);

        assertThat(ours).hasSizeGreaterThan(150);
        Tools.run(folder, compiler, "-fsyntax-only", "probe.c");
    }

    /** Each value of ours, by the C expression that it stands for. */
    private static Map<String, Integer> expressions() throws IllegalAccessException {
        Map<String, Integer> values = new TreeMap<>();
        for (Field constant : VerbsAbi.class.getDeclaredFields()) {
            values.put(constant.getName(), constant.getInt(null));
        }
        for (Class<?> layout : VerbsAbi.class.getDeclaredClasses()) {
            String struct = "struct "
                    + layout.getSimpleName().replaceAll("(?<=.)(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
            for (Field field : layout.getDeclaredFields()) {
                String member = field.getName().replace("__", ".").toLowerCase(Locale.ROOT);
                String offset = "offsetof(" + struct + ", " + member + ")";
                String origin =
                        layout == VerbsAbi.VerbsContext.class ? " - (int) offsetof(" + struct + ", context)" : "";
                values.put(member.equals("size") ? "sizeof(" + struct + ")" : offset + origin, field.getInt(null));
            }
        }
        values.put("IBV_SEND_SIGNALED", WorkQueue.SIGNALED);
        values.put("IBV_SEND_INLINE", WorkQueue.INLINE);
        values.put("IBV_WC_SUCCESS", CompletionQueue.SUCCESS);
        values.put("sizeof(struct ibv_grh)", DatagramQueue.HEADER);
        values.put("IBV_MTU_256", VerbsAttributes.mtuCode(256));
        values.put("IBV_MTU_4096", VerbsAttributes.mtuCode(4096));
        for (String state : DeviceQuery.STATES) {
            values.put("IBV_PORT_" + state, DeviceQuery.STATES.indexOf(state));
        }
        for (CompletionStatus status : CompletionStatus.values()) {
            values.put(status.name(), status.code());
        }
        return values;
    }
}
