package io.verbena.btl.openib.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.mca.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DeviceFilesTest {
    private static final String SITE = """
            # The site's adapters
            [ConnectX #5]
            vendor_id = 0x2c9, 0x15b3,
            vendor_part_id = 4119,4121  # both speeds
            mtu = 2048
            receive_queues = "P,4096,16"

            [Everything]
            vendor_id = 0
            vendor_part_id = 0
            MTU = 512
            use_eager_rdma = 0
            """;

    @TempDir
    Path folder;

    private DeviceFiles read(String text, Map<String, String> others) throws IOException {
        Map<String, String> values = new HashMap<>(others);
        values.put(
                "btl_openib_device_param_files",
                Files.writeString(folder.resolve("site.ini"), text).toString());
        return new DeviceFiles(Settings.of(values));
    }

    static List<String> asUsersSaveIt() {
        return List.of(
                SITE,
                "\uFEFF" + SITE.replace("\n", "\r\n"),
                SITE.replace(" = ", "\t=\t").strip(),
                SITE.replace(' ', '\u00a0'),
                SITE.replace(" = ", "=").indent(2));
    }

    @ParameterizedTest
    @MethodSource("asUsersSaveIt")
    void refinesTheDefaultsByVendorAndPart(String text) throws IOException {
        DeviceFiles files = read(text, Map.of());
        assertThat(files.warnings()).isEmpty();
        assertThat(files.of(0x15b3, 4121).mtu()).isEqualTo(2048);
        assertThat(files.of(0x15b3, 4121).receiveQueues().text()).isEqualTo("P,4096,16");
        assertThat(files.of(0x15b3, 1)).isEqualTo(new DeviceDefaults(512, false, 220, false, null));
    }

    @ParameterizedTest
    @CsvSource({
        "0x119f, 4119, 4096, 220",
        "0x1175, 9456, 4096, 0",
        "0x1077, 29474, 4096, 0",
        "0x1425, 0x6401, 2048, 280"
    })
    void knowsResoldAndOtherVendorsAdapters(int vendor, int part, int mtu, int inline) {
        assertThat(new DeviceFiles(Settings.of(Map.of())).of(vendor, part))
                .isEqualTo(new DeviceDefaults(mtu, true, inline, false, null));
    }

    @Test
    void letsParametersBeatTheFile() throws IOException {
        assertThat(read(SITE, Map.of("btl_openib_mtu", "1k", "btl_openib_use_eager_rdma", "1"))
                        .of(7, 7))
                .isEqualTo(new DeviceDefaults(1024, true, 128, false, null));
    }

    @ParameterizedTest
    @CsvSource({
        "mtu = 1024, 1, before any [section]",
        "[a]/vendor_id = 1/mtu, 3, neither",
        "[a]/mtu = 1024, 1, no vendor_id",
        "[a]/vendor_id = acme, 2, hexadecimal",
        "[a]/vendor_id = 1/mtu = 1500, 3, 2048 or 4096"
    })
    void namesTheLineThatIsWrong(String lines, int line, String text) {
        assertThatThrownBy(() -> read(lines.replace('/', '\n'), Map.of()))
                .hasMessageContaining(text)
                .hasMessageFindingMatch("site.ini(:|, line )" + line);
    }

    @Test
    void warnsOfAnUnknownKey() throws IOException {
        assertThat(read("[a]\nvendor_id = 1\nmut = 1024", Map.of()).warnings())
                .singleElement()
                .asString()
                .contains("unknown key mut");
    }
}
