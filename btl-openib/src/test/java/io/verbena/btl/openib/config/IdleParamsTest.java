package io.verbena.btl.openib.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.btl.openib.OpenibComponent;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdleParamsTest {
    /** Those of Open MPI 4.1.8's openib that do not have one of ours' names. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "verbose",
                "warn_no_device_params_found",
                "poll_cq_batch",
                "mpool_hints",
                "rcache",
                "reg_mru_len",
                "psn",
                "enable_apm_over_ports",
                "use_async_event_thread",
                "buffer_alignment",
                "cq_poll_ratio",
                "eager_rdma_poll_ratio",
                "hp_cq_poll_per_progress",
                "memory_registration_verbose",
                "have_fork_support",
                "cuda_async_send",
                "want_cuda_gdr",
                "connect_udcm_timeout",
                "connect_rdmacm_port",
                "rndv_eager_limit",
                "latency",
                "latency_mlx5_0",
                "atomic_flags",
                "get_limit",
                "put_alignment"
            })
    void givesOneLineForOneThatIsOn(String name) {
        assertThat(IdleParams.notices(Settings.of(Map.of("btl_openib_" + name, "1"))))
                .singleElement()
                .asString()
                .contains(name + " has no effect: ")
                .doesNotContain("\n");
        assertThat(IdleParams.notices(Settings.of(Map.of("btl_openib_" + name, "0"))))
                .isEmpty();
    }

    @Test
    void saysNothingOfOurOwn() {
        Map<String, String> values = new HashMap<>();
        for (Param<?> param : new OpenibComponent().parameters()) {
            values.put(param.name(), "1");
        }
        assertThat(IdleParams.notices(Settings.of(values))).isEmpty();
    }
}
