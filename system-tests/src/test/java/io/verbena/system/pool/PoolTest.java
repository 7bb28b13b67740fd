package io.verbena.system.pool;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Pool;
import io.verbena.Serializer;
import io.verbena.World;
import io.verbena.junit.MpiTest;
import io.verbena.system.harness.EveryTransport;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@MpiTest(ranks = 4, threadMultiple = true, launches = EveryTransport.class)
class PoolTest implements PoolChecks {
    @Test
    void aLongTaskHoldsNoOtherBack(@TempDir Path directory) throws Exception {
        PoolChecks.withPool(pool -> {
            Gate gate = Gate.in(directory, "gate");
            Iterator<Integer> results = pool.mapUnordered(
                            IntStream.range(0, 400).boxed(), x -> x > 1 || gate.await() ? x : -1)
                    .iterator();
            for (int i = 2; i < 400; i++) {
                assertThat(results.next()).isGreaterThan(1);
            }
            gate.open();
            assertThat(List.of(results.next(), results.next())).containsExactlyInAnyOrder(0, 1);
        });
    }

    @Test
    void tasksAndResultsUseTheCommunicatorsSerializer() throws Exception {
        Serializer joiners = new Serializer() {
            @Override
            public void write(Object value, OutputStream out) throws IOException {
                out.write(value.toString().getBytes(StandardCharsets.UTF_8));
            }

            @Override
            public Object read(InputStream in) throws IOException {
                return new StringJoiner("+").add(new String(in.readAllBytes(), StandardCharsets.UTF_8));
            }
        };
        try (World world = World.join()) {
            Pool.run(world.withSerializer(joiners), pool -> {
                var joiner = new StringJoiner("+").add("a");
                assertThat(pool.submit(() -> joiner.add("b")).get()).hasToString("a+b");
                assertThat(PoolChecks.failureOf(pool.submit(() -> Integer.parseInt("x"))))
                        .isInstanceOf(NumberFormatException.class);
            });
        }
    }
}
