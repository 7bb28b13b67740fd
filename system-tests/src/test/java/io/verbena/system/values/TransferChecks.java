package io.verbena.system.values;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.NO_RANK;
import static io.verbena.system.values.Samples.assertFails;
import static io.verbena.system.values.Samples.assertSame;
import static io.verbena.system.values.Samples.doubles;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.CommunicationException;
import io.verbena.Communicator;
import io.verbena.Received;
import io.verbena.Serializer;
import io.verbena.Slice;
import io.verbena.World;
import io.verbena.system.values.Samples.Point;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;

/** Ranks 0 and 2 send to 1 and 3, unless a check says otherwise. */
interface TransferChecks {
    private static int partner(Communicator ranks) {
        return ranks.rank() ^ 1;
    }

    private static boolean sends(Communicator ranks) {
        return ranks.rank() % 2 == 0;
    }

    @Test
    default void everyKindOfValueArrivesAsItself() {
        World world = World.join();
        for (int seed : new int[] {0, 2}) {
            for (Object value : Samples.everyKind(seed)) {
                if (sends(world)) {
                    world.send(value, partner(world));
                } else {
                    assertSame(world.receive(Object.class, partner(world)), value);
                }
            }
        }
    }

    @Test
    default void scalarsKeepTheirTypesAndBits() {
        World world = World.join();
        int other = partner(world);
        double oddNan = Double.longBitsToDouble(0x7ff8_0000_0000_0123L);
        if (sends(world)) {
            world.send(Integer.MIN_VALUE, other);
            world.send((Object) Long.MIN_VALUE, other);
            world.send(oddNan, other);
            world.send('\uffff', other);
            world.send(-0.0f, other);
            world.send((byte) -1, other);
            world.send((short) -2, other);
            world.send(true, other);
        } else {
            assertThat(world.receiveInt(other)).isEqualTo(Integer.MIN_VALUE);
            assertThat(world.receiveLong(other)).isEqualTo(Long.MIN_VALUE);
            assertThat(Double.doubleToRawLongBits(world.receiveDouble(other))).isEqualTo(0x7ff8_0000_0000_0123L);
            List<Object> rest = new ArrayList<>();
            for (Class<?> type : List.of(char.class, Float.class, byte.class, Number.class, boolean.class)) {
                rest.add(world.receive(type, other));
            }
            assertThat(rest).containsExactly('\uffff', -0.0f, (byte) -1, (short) -2, true);
        }
    }

    @Test
    default void arraysAndSlicesOfEveryTypeAndSizeFillJustTheirRange() {
        World world = World.join();
        int other = partner(world);
        for (Class<?> primitive : Samples.PRIMITIVES) {
            for (int bytes : Samples.SIZES) {
                Object sent = Samples.array(primitive, bytes, bytes);
                int count = Array.getLength(sent);
                assertThat(world.exchange(sent, other, Object.class, other)).isEqualTo(sent);
                Object padded = Array.newInstance(primitive, count + 5);
                System.arraycopy(sent, 0, padded, 2, count);
                Object room = Array.newInstance(primitive, count + 5);
                assertThat(world.exchangeInto(
                                Slice.of(padded, 2, 2 + count), other, Slice.of(room, 2, count + 4), other))
                        .isEqualTo(count);
                assertThat(room).isEqualTo(padded);
            }
        }
    }

    @Test
    default void aRingMayReceiveIntoWhatItSends() {
        World world = World.join();
        int next = (world.rank() + 1) % 4;
        int previous = (world.rank() + 3) % 4;
        for (int count : new int[] {3, 200_000}) {
            double[] both = doubles(count, world.rank());
            world.exchangeInto(both, next, both, previous);
            assertThat(both).isEqualTo(doubles(count, previous));
            try (Arena arena = count == 3 ? Arena.ofShared() : Arena.ofConfined()) {
                MemorySegment segment = arena.allocateFrom(ValueLayout.JAVA_DOUBLE, both);
                world.exchangeInto(segment, previous, segment, next);
                world.exchangeInto(Slice.of(segment, ValueLayout.JAVA_DOUBLE), world.rank(), both, world.rank());
                assertThat(both).isEqualTo(doubles(count, world.rank()));
            }
        }
        assertThat(world.exchangeInto("nothing", NO_RANK, new int[1], NO_RANK)).isZero();
        world.send(1.0, NO_RANK);
        assertThat(world.receive(String.class, NO_RANK)).isNull();
    }

    @Test
    default void aValueOfTheWrongClassNamesBothClassesAndRanksAndHoldsUpNobody() {
        World world = World.join();
        int other = partner(world);
        if (sends(world)) {
            for (Object value : List.of(new long[100_000], new Point(1, 2, 3), 7, "text", new double[100_000], 1.5)) {
                world.send(value, other);
            }
            world.send(null, other);
            world.send("in step", other);
            return;
        }
        String sent = "rank " + other + " sent ";
        String expects = "rank " + world.rank() + " expects ";
        double[] room = new double[99_999];
        assertFails(() -> world.receiveInto(room, other), MPI.ERR_TYPE, sent + "a long[]", expects + "a double[]");
        assertFails(
                () -> world.receive(String.class, other),
                MPI.ERR_TYPE,
                sent,
                "Samples$Point",
                expects + "a java.lang.String");
        assertFails(() -> world.receiveLong(other), MPI.ERR_TYPE, sent + "an int", expects + "a long");
        assertFails(
                () -> world.receiveDouble(ANY_SOURCE), MPI.ERR_TYPE, sent + "a java.lang.String", expects + "a double");
        assertFails(() -> world.receiveInto(room, other), MPI.ERR_TRUNCATE, sent, "100000", "99999");
        assertFails(
                () -> world.receive(double[].class, other), MPI.ERR_TYPE, sent + "a double,", expects + "a double[]");
        assertFails(() -> world.receive(int.class, other), MPI.ERR_TYPE, sent + "null", expects + "an int");
        assertThat(world.receive(String.class, other)).isEqualTo("in step");
    }

    @Test
    default void whatCannotBeSentFailsAtBothEnds() {
        World world = World.join();
        int other = partner(world);
        if (sends(world)) {
            assertFails(() -> world.send(List.of(Thread.currentThread()), other), MPI.ERR_TYPE, "java.lang.Thread");
        } else {
            assertFails(() -> world.receive(List.class, other), MPI.ERR_TYPE, "rank " + other, "java.lang.Thread");
        }
    }

    @Test
    default void badArgumentsAreRefusedBeforeAnythingIsSent() {
        World world = World.join();
        int other = partner(world);
        assertFails(() -> world.send(1, 4), MPI.ERR_RANK, "4");
        assertFails(() -> world.send("text", ANY_SOURCE), MPI.ERR_RANK, "-1");
        assertFails(() -> world.exchange("lost", other, String.class, 9), MPI.ERR_RANK, "9");
        assertFails(() -> world.exchangeInto("lost", other, "no buffer", other), MPI.ERR_BUFFER, "java.lang.String");
        MemorySegment readOnly = MemorySegment.ofArray(new byte[1]).asReadOnly();
        assertFails(() -> world.exchangeInto("lost", other, readOnly, other), MPI.ERR_BUFFER, "read-only");
        assertFails(() -> world.withTag(65_536), MPI.ERR_TAG, "65535");
        assertThatThrownBy(() -> Slice.of(new int[2], 1, 3)).isInstanceOf(IndexOutOfBoundsException.class);
        try (Arena arena = Arena.ofConfined()) {
            assertFails(() -> world.receiveIntoAsync(arena.allocate(8), other).join(), MPI.ERR_BUFFER, "confined");
        }
        assertThat(world.exchange("first", other, String.class, other)).isEqualTo("first");
        Communicator closed = world.duplicate();
        closed.close();
        assertFails(() -> closed.withTag(1).send(1, 0), MPI.ERR_COMM, "closed");
    }

    /** More values than there are numbers for bodies, short and long by turns, received in another order of tags. */
    @Test
    default void futuresKeepTheOrderOfEachTag() {
        World world = World.join();
        int other = partner(world);
        Random random = new Random(1);
        List<double[]> values = IntStream.range(0, 600)
                .mapToObj(i -> doubles(random.nextBoolean() ? random.nextInt(500) : 500 + random.nextInt(9000), i))
                .toList();
        List<CompletableFuture<?>> sends = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            sends.add(world.withTag(i % 3 * 32_767).sendAsync(values.get(i), other));
        }
        List<CompletableFuture<Void>> checks = new ArrayList<>();
        for (int tag = 2; tag >= 0; tag--) {
            Communicator tagged = world.withTag(tag * 32_767);
            for (int i = tag; i < values.size(); i += 3) {
                double[] expected = values.get(i);
                double[] room = new double[expected.length + 1];
                if (i % 5 == 0) {
                    assertThat(tagged.receive(double[].class, other)).isEqualTo(expected);
                } else {
                    CompletableFuture<double[]> got = i % 2 == 0
                            ? tagged.receiveAsync(double[].class, other)
                            : tagged.receiveIntoAsync(room, other).thenApply(n -> Arrays.copyOf(room, n.intValue()));
                    checks.add(got.thenAccept(array -> assertThat(array).isEqualTo(expected)));
                }
            }
        }
        checks.forEach(CompletableFuture::join);
        sends.forEach(CompletableFuture::join);
    }

    @Test
    default void aCancelledOrInterruptedReceiveTakesNoValue() {
        World world = World.join();
        int other = partner(world);
        CompletableFuture<String> cancelled = world.receiveAsync(String.class, other);
        cancelled.cancel(false);
        assertThat(cancelled).isCancelled();
        Thread.currentThread().interrupt();
        assertFails(() -> world.receiveInt(other), MPI.ERR_OTHER, "interrupted");
        Thread.interrupted();
        world.barrier();
        CompletableFuture<String> wrong = world.receiveAsync(String.class, other);
        CompletableFuture<String> absent = world.receiveAsync(String.class, other);
        world.send(1, other);
        world.send(null, other);
        assertThatThrownBy(wrong::join)
                .cause()
                .isInstanceOf(CommunicationException.class)
                .hasMessageContaining("an int");
        assertThat(absent.join()).isNull();
    }

    @Test
    default void threadsThatShareATagEachGetWholeValues() {
        World world = World.join();
        AtomicInteger received = new AtomicInteger();
        List<CompletableFuture<Void>> threads = new ArrayList<>();
        for (int thread = 0; thread < 3; thread++) {
            Runnable work = () -> {
                for (int i = 0; i < 100; i++) {
                    if (world.rank() != 0) {
                        int[] same = new int[1000 * world.rank() + i];
                        Arrays.fill(same, same.length);
                        world.send(same, 0);
                    }
                    for (int sender = 1; world.rank() == 0 && sender < 4; sender++) {
                        Received<int[]> got = world.receiveFromAny(int[].class);
                        assertThat(got.value().length / 1000).isEqualTo(got.source());
                        received.addAndGet(Arrays.stream(got.value()).allMatch(n -> n == got.value().length) ? 1 : 0);
                    }
                }
            };
            threads.add(CompletableFuture.runAsync(work, task -> new Thread(task).start()));
        }
        threads.forEach(CompletableFuture::join);
        assertThat(received).hasValue(world.rank() == 0 ? 900 : 0);
    }

    @Test
    default void theTwoPackagesShareACommunicatorAndNoMessage() throws MPIException {
        mpi.Intracomm plain = MPI.COMM_WORLD.dup();
        Communicator typed = Communicator.of(plain);
        assertThat(typed.toComm()).isSameAs(plain);
        int other = partner(typed);
        typed.send(new int[] {1}, other);
        int[] got = new int[1];
        plain.sendRecv(new int[] {2}, 1, MPI.INT, other, 0, got, 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
        assertThat(got).containsExactly(2);
        assertThat(Communicator.of(plain).receive(int[].class, other)).containsExactly(1);
        plain.free();
        assertFails(typed::barrier, MPI.ERR_COMM, "closed");
        assertFails(() -> Communicator.of(plain), MPI.ERR_COMM, "communicator");
    }

    @Test
    default void aSerializerOfTheApplicationsTakesWhatHasNoFastPath() {
        Communicator ranks = World.join().withSerializer(new Serializer() {
            @Override
            public void write(Object value, OutputStream out) throws IOException {
                out.write(((AtomicInteger) value).get());
            }

            @Override
            public Object read(InputStream in) throws IOException {
                return new AtomicInteger(in.read() + 100);
            }
        });
        try (Communicator inherited = ranks.duplicate()) {
            assertThat(inherited.allGather(new AtomicInteger(ranks.rank())))
                    .map(AtomicInteger::get)
                    .containsExactly(100, 101, 102, 103);
        }
    }
}
