package io.verbena.btl.openib.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReceiveQueuesTest {
    /** Takes other settings of openib as name=value. */
    private static ReceiveQueues read(String queues, String other) {
        Map<String, String> values = new HashMap<>();
        if (queues != null) {
            values.put("btl_openib_receive_queues", queues);
        }
        if (other != null) {
            values.put("btl_openib_" + other.split("=", -1)[0], other.split("=", -1)[1]);
        }
        return ReceiveQueues.of(Settings.of(values), null, true);
    }

    @Test
    void fillsInOmittedAndEmptyFields() {
        assertThat(read("P,128,256:P,256,,200,,9:S,1024,256: s , 2048 , 64 ,,5,32,7:", null)
                        .queues())
                .containsExactly(
                        new QueueSpec.PerPeer(128, 256, 192, 128, 4),
                        new QueueSpec.PerPeer(256, 256, 200, 112, 9),
                        new QueueSpec.Shared(1024, 256, 192, 48, 64, 12),
                        new QueueSpec.Shared(2048, 64, 48, 5, 32, 7));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                  |                    | S,128:S,2048:S,12288:S,65536  | 12288 | 65536
                                  | eager_limit=1k     | S,128:S,1024:S,2048:S,65536   | 1024  | 65536
                                  | max_send_size=256k | S,128:S,2048:S,12288:S,262144 | 12288 | 262144
            P,4096,16             |                    | P,4096                        | 4096  | 4096
            S,65536,16:P,128,16   |                    | P,128:S,65536                 | 12288 | 65536
            """)
    void fitsQueuesAndLimitsToEachOther(String queues, String other, String signature, int eager, int send) {
        ReceiveQueues read = read(queues, other);
        assertThat(read.signature()).isEqualTo(signature);
        assertThat(List.of(read.eagerLimit(), read.maxSendSize())).containsExactly(eager, send);
        assertThat(read.notices()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            :                         |                   | 1 to 32 queues
            Q,128,16                  |                   | neither P, S nor X
            P,128                     |                   | 2 to 5 numbers
            P,128,16,8,8,1,1          |                   | 2 to 5 numbers
            S,128,16,8,8,1,1,1        |                   | 2 to 6 numbers
            P,64k,16                  |                   | "64k" for its size
            P,128,-1                  |                   | "-1" for its num
            P,128,99999999999         |                   | for its num
            P,128,16,16               |                   | more buffers
            P,128,16,8,0              |                   | window above 0
            S,128,16,8,4,17           |                   | no init above
            S,128,16,8,4,8,17         |                   | no limit above
            P,16,16                   |                   | 64 bytes or more
            X,128,16:S,256,16         |                   | all X queues or none
            X,128,16                  | btls_per_lid=2    | btl_openib_btls_per_lid
            P,128,16,8,8,4            | free_list_max=19  | at least 20
            P,4096,16                 | eager_limit=8k    | btl_openib_eager_limit, 8192
            P,4096,16                 | max_send_size=8k  | btl_openib_max_send_size, 8192
            """)
    void refusesWhatIsWrong(String queues, String other, String text) {
        assertThatThrownBy(() -> read(queues, other))
                .isInstanceOf(VerbenaException.class)
                .hasMessageContaining(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            P,128,16,8,2       | below num - low
            S,131072,16        | wasted
            """)
    void notesWhatIsOdd(String queues, String text) {
        assertThat(read(queues, null).notices()).singleElement().asString().contains(text);
    }
}
