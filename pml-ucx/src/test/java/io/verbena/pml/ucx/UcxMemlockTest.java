package io.verbena.pml.ucx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class UcxMemlockTest {
    private static final long MIB = 1 << 20;

    @Test
    void refusesAWorkerThatCouldNotRegisterItsBuffers() {
        assertThatThrownBy(() -> new UcxMemlock(64 << 10, 128 * MIB).check(1))
                .hasMessageContainingAll("131072 KiB", "ulimit -l) is 64 KiB", "limits.conf", "--mca pml ob1");
        UcxMemlock forOne = new UcxMemlock(128 * MIB, 128 * MIB);
        forOne.check(1);
        assertThatThrownBy(() -> forOne.check(2)).hasMessageContaining("262144 KiB");
    }

    @Test
    void keepsRoomForUcxsOwnPools() {
        assertThat(new UcxMemlock(512 * MIB, 128 * MIB).reserve()).isEqualTo(256 * MIB);
        assertThat(new UcxMemlock(8192 * MIB, 128 * MIB).reserve()).isEqualTo(3072 * MIB);
        assertThat(new UcxMemlock(Long.MAX_VALUE, 128 * MIB).reserve()).isZero();
    }
}
