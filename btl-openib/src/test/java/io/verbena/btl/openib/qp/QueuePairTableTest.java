package io.verbena.btl.openib.qp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class QueuePairTableTest {
    @Test
    void agreesWithAMap() {
        Random random = new Random(1);
        QueuePairTable<Integer> table = new QueuePairTable<>();
        Map<Integer, Integer> map = new HashMap<>();
        for (int step = 0; step < 50_000; step++) {
            int number = random.nextInt(300) << 4;
            if (random.nextBoolean()) {
                table.put(number, step);
                map.put(number, step);
            } else {
                table.remove(number);
                map.remove(number);
            }
            int other = random.nextInt(300) << 4;
            assertThat(table.get(other)).isEqualTo(map.get(other));
        }
    }
}
