package io.verbena.pml.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.mca.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UcxSupportTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rc_verbs       | any       | ''
            RC_verbs       | mlx*,rx?9 | ''
            ^tcp,self      | rxe*      | ''
            any            | eth0      | ''
            rc_verbs       | eth*      | pml_ucx_devices
            rc             | any       | pml_ucx_tls
            ^rc_verbs,tcp  | any       | pml_ucx_tls
            """)
    void theListsDecideAndTheObjectionNamesTheOneAtFault(String transports, String devices, String atFault) {
        Optional<String> whyUnsupported = new UcxSupport(
                        Settings.of(Map.of("pml_ucx_tls", transports, "pml_ucx_devices", devices)))
                .whyUnsupported(List.of("tcp/eth0", "rc_verbs/rxe9:1"));
        assertThat(whyUnsupported.orElse("").replaceFirst(".*none fits (\\w+).*", "$1"))
                .isEqualTo(atFault);
    }
}
