package io.verbena.pml.ob1;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class ForgedRangesTest {
    /** A peer asks for a range of a send, and ends that send while the range still waits for room. */
    private static final String INPUT =
            "205e7463003ef0bfd1cd5a000000000000002f6d69742030786900000074203078386d037e00200520413d226220631b0a";

    @Test
    void aRangeNeverOutlivesItsSend() {
        assertThatCode(() -> HeaderFuzzer.fuzzerTestOneInput(HexFormat.of().parseHex(INPUT)))
                .doesNotThrowAnyException();
    }
}
