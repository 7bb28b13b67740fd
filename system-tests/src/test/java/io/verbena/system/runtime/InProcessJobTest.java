package io.verbena.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.runtime.CommHandle;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.coll.Collective;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.partitioned.PartitionedSend;
import io.verbena.runtime.persistent.PersistentOperation;
import io.verbena.spi.pml.Pml;
import io.verbena.spi.progress.Operation;
import io.verbena.spi.progress.Outcome;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The runtime has no state but its own, and leaves the JVM alone. */
class InProcessJobTest {
    @ParameterizedTest
    @ValueSource(strings = {"sm", "tcp"})
    void twoJobsOfSeveralRanksRunSideBySide(String btl) throws Exception {
        CompletableFuture<List<Integer>> other = new CompletableFuture<>();
        Thread.ofPlatform().daemon().start(() -> {
            try {
                other.complete(new InProcessJob(2, btl).run(InProcessJobTest::sumOfNeighbours));
            } catch (Exception e) {
                other.completeExceptionally(e);
            }
        });
        assertThat(new InProcessJob(4, btl).run(InProcessJobTest::sumOfNeighbours))
                .containsExactly(6, 6, 6, 6);
        assertThat(other.get()).containsExactly(1, 1);
    }

    /** Passes long and short messages round a ring, and adds up what arrived. */
    private static int sumOfNeighbours(MpiRuntime runtime) {
        CommHandle ring = runtime.world().duplicate();
        int next = (ring.rank() + 1) % ring.size();
        int[] sum = new int[1];
        for (int round = 0; round < 100; round++) {
            int count = round % 10 == 0 ? 100_000 : 1;
            int[] out = new int[count];
            int[] in = new int[count];
            Arrays.fill(out, ring.rank());
            runtime.requests.finish(ring.messages.exchange(
                    out, count, TypeMap.INT, next, round, in, count, TypeMap.INT, Pml.ANY, round, false));
            assertThat(Arrays.stream(in).distinct()).containsExactly(Math.floorMod(ring.rank() - 1, ring.size()));
            ring.collectives().reduce(true, Collective.ALLREDUCE, in, sum, 1, null, TypeMap.INT, PredefinedOp.SUM, 0);
        }
        ring.free();
        return sum[0];
    }

    @Test
    void anAbortIsTheOwnersToActOn() throws Exception {
        InProcessJob job = new InProcessJob(1, "sm");
        job.run(runtime -> assertThatThrownBy(() -> {
                    throw runtime.abort(7, "enough");
                })
                .hasMessageContaining("enough"));
        assertThat(job.aborts).containsExactly("7 enough");
    }

    @Test
    void aRevokedCommunicatorFailsItsOperationsAndNoOthers() throws Exception {
        InProcessJob job = new InProcessJob(2, "sm");
        List<Integer> sums = job.run(runtime -> {
            CommHandle doomed = runtime.world().duplicate();
            Operation pending = doomed.messages.startReceive(new int[1], 1, TypeMap.INT, Pml.ANY, 0, false);
            doomed.revoke();
            assertThat(pending.outcome()).isEqualTo(Outcome.REVOKED);
            for (ThrowingCallable call : List.<ThrowingCallable>of(
                    () -> runtime.requests.finish(pending),
                    () -> doomed.messages.send(new int[1], 1, TypeMap.INT, 0, 0),
                    doomed::duplicate)) {
                assertThatExceptionOfType(MpiError.class)
                        .isThrownBy(call)
                        .extracting(MpiError::errorClass)
                        .isEqualTo(ErrorClass.REVOKED);
            }
            return sumOfNeighbours(runtime);
        });
        assertThat(sums).containsExactly(1, 1);
        assertThat(job.aborts).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm", "tcp"})
    void revokingEndsPersistentAndPartitionedOperations(String btl) throws Exception {
        InProcessJob job = new InProcessJob(2, btl);
        List<Integer> sums = job.run(runtime -> {
            CommHandle doomed = runtime.world().duplicate();
            boolean first = doomed.rank() == 0;
            PersistentOperation sum = persistentSum(doomed);
            PersistentOperation transfer =
                    doomed.preparePartitioned(first, new int[200_000], 2, 100_000, TypeMap.INT, first ? 1 : 0, 0);
            for (int round = 0; round < 12; round++) {
                sum.start();
                runtime.requests.finish(sum);
            }
            if (transfer instanceof PartitionedSend send) {
                sum.start();
                send.start();
                send.markReady(0, 0);
            }
            doomed.duplicate().free();
            doomed.revoke();
            List<ThrowingCallable> calls = List.of(first ? () -> runtime.requests.finish(sum) : sum::start, () -> {
                if (!first) {
                    transfer.start();
                }
                runtime.requests.finish(transfer);
            });
            for (ThrowingCallable call : calls) {
                assertThatExceptionOfType(MpiError.class)
                        .isThrownBy(call)
                        .extracting(MpiError::errorClass)
                        .isEqualTo(ErrorClass.REVOKED);
            }
            sum.close();
            transfer.close();
            return sumOfNeighbours(runtime);
        });
        assertThat(sums).containsExactly(1, 1);
        assertThat(job.aborts).isEmpty();
    }

    private static PersistentOperation persistentSum(CommHandle comm) {
        return comm.prepareCollective(calls -> calls.reduce(
                false, Collective.ALLREDUCE, new int[1], new int[1], 1, null, TypeMap.INT, PredefinedOp.SUM, 0));
    }
}
