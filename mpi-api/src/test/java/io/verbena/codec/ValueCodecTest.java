package io.verbena.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.codec.RandomValues.Box;
import io.verbena.codec.RandomValues.Pair;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serial;
import java.io.Serializable;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings({"unchecked", "CollectionAddedToSelf", "ModifyingCollectionWithItself", "ReferenceEquality"})
class ValueCodecTest {
    private interface Formula extends Function<Integer, Object>, Serializable {}

    private final ValueCodec codec = new ValueCodec(null);
    private final ValueCodec receiver = new ValueCodec(null);

    private <T> T copy(T value) {
        int end = codec.write(value, 5);
        return (T) receiver.read(codec.bytes(), 5, end - 5);
    }

    private void assertRefused(Object value, String... words) {
        assertThatThrownBy(() -> codec.write(value, 0))
                .isInstanceOf(CodecException.class)
                .hasMessageContainingAll(words);
        assertThat(copy(new Pair(List.of(1), BigDecimal.TEN))).isEqualTo(new Pair(List.of(1), BigDecimal.TEN));
    }

    @Test
    void randomValuesArriveAlike() {
        for (int seed = 0; seed < 3000; seed++) {
            Object value = new RandomValues(seed).next(4);
            try {
                RandomValues.assertAlike(copy(value), value);
            } catch (AssertionError | CodecException e) {
                throw new AssertionError("seed " + seed, e);
            }
        }
    }

    @Test
    void aMessageThatIsCutShortIsAnError() {
        for (int seed = 0; seed < 500; seed++) {
            int length = new Random(seed).nextInt(codec.write(new RandomValues(seed).next(3), 0));
            assertThatThrownBy(() -> receiver.read(codec.bytes(), 0, length), "seed %d", seed)
                    .isInstanceOf(CodecException.class);
        }
    }

    @Test
    void recordsOfPrimitivesArePacked() {
        record Point(int id, double x) {}
        List<Point> points =
                IntStream.range(0, 200_000).mapToObj(i -> new Point(i, -i)).toList();
        assertThat(codec.write(points, 0)).isBetween(12 * points.size(), 12 * points.size() + 100);
        assertThat(copy(points)).isEqualTo(points);
    }

    @Test
    void theReceiverRunsTheConstructor() {
        record Counter(int n) {
            Counter {
                n = Math.incrementExact(n);
            }
        }
        assertThat(copy(new Counter(0)).n()).isEqualTo(2);
        assertThatThrownBy(() -> copy(new Counter(Integer.MAX_VALUE - 1)))
                .isInstanceOf(CodecException.class)
                .hasMessageContainingAll("Counter", "overflow");
    }

    @Test
    void collectionsKeepTheirBehaviour() {
        assertThatThrownBy(() -> copy(List.of(1, 2, 3)).add(4)).isInstanceOf(UnsupportedOperationException.class);
        for (Object value : List.of(
                List.of(),
                List.of(1),
                Set.of(1),
                Set.of(1, 2, 3),
                Map.of(1, 2),
                Map.of(1, 2, 3, 4),
                new HashSet<>(Set.of(1)),
                new ConcurrentHashMap<>(Map.of(1, 2)),
                OptionalInt.empty(),
                OptionalDouble.of(2),
                Collections.singletonList(new Pair(1, 2)),
                new EnumMap<>(Map.of(DayOfWeek.MONDAY, new Pair(1, 2))))) {
            assertThat(copy(value)).isEqualTo(value).hasSameClassAs(value);
        }
        assertThat(copy(new ArrayDeque<>(List.of(3, 1)))).containsExactly(3, 1);
        assertThat(copy(new LinkedHashSet<>(List.of(3, 1, 2)))).containsExactly(3, 1, 2);

        TreeSet<String> sorted = copy(new TreeSet<>(String.CASE_INSENSITIVE_ORDER));
        sorted.addAll(List.of("B", "a"));
        assertThat(sorted).containsExactly("a", "B");

        Map<Integer, Integer> recent = copy(new LinkedHashMap<>(4, 0.75f, true));
        recent.put(1, 1);
        recent.put(2, 2);
        assertThat(recent.get(1)).isOne();
        assertThat(recent.keySet()).containsExactly(2, 1);
    }

    @Test
    void viewsArriveAsCopies() {
        Map<Integer, Integer> map = new TreeMap<>(Map.of(1, 2, 3, 4));
        List<Object> views = List.of(new ArrayList<>(List.of(1, 2, 3)).subList(1, 3), map.keySet(), map.entrySet());
        assertThat(copy(views)).isEqualTo(views);
        assertThat(copy(new Box(views)).content).isEqualTo(views);
    }

    @Test
    void sharedObjectsStayShared() {
        double[] big = new double[100_000];
        List<double[]> many = new ArrayList<>(Collections.nCopies(1000, big));
        assertThat(codec.write(many, 0)).isLessThan(810_000);
        List<double[]> arrived = copy(many);
        assertThat(arrived.getFirst()).isSameAs(arrived.getLast());

        Pair both = copy(new Pair(big, new Box(big)));
        assertThat(((Box) both.right()).content).isSameAs(both.left());

        Pair ladder = new Pair(1, 2);
        for (int i = 0; i < 100; i++) {
            ladder = new Pair(ladder, ladder);
        }
        assertThat(codec.write(ladder, 0)).isLessThan(1000);
    }

    @Test
    void cyclesThroughMutableObjectsArrive() {
        List<Object> list = new ArrayList<>();
        list.add(list);
        list.add(new Pair(list, null));
        List<Object> arrived = copy(list);
        assertThat(arrived.get(0) == arrived && ((Pair) arrived.get(1)).left() == arrived)
                .isTrue();

        list.add(new Box(list));
        arrived = copy(list);
        assertThat(((Box) arrived.get(2)).content == arrived).isTrue();
    }

    @Test
    void aRecordThatHoldsItselfIsRefused() {
        List<Object> list = new ArrayList<>();
        Pair pair = new Pair(list, null);
        list.add(pair);
        assertRefused(pair, "Pair", "holds itself", ".left[0]");
        list.set(0, new Box(pair));
        assertRefused(pair, "Pair", "holds itself");
        assertRefused(new Box(pair), "Pair", "holds itself");

        record Edge(Box from, Box to) implements Serializable {}
        Edge edge = new Edge(new Box(null), new Box(null));
        edge.from().content = List.of(edge);
        Box arrived = copy(edge.from());
        assertThat(((Edge) ((List<?>) arrived.content).getFirst()).from()).isSameAs(arrived);
        edge.to().content = List.of(edge);
        assertRefused(edge.from(), "Edge", "holds itself");
    }

    @Test
    void lambdasArriveWithWhatTheyCapture() {
        Pair captured = new Pair("a", 2);
        long offset = Long.parseLong("40");
        Formula inner = x -> x + offset;
        Formula outer = x -> List.of(inner.apply(x), captured);
        assertThat(copy(outer).apply(2)).isEqualTo(List.of(42L, captured));
        assertThat(((Formula) copy(new Box(outer)).content).apply(1)).isEqualTo(List.of(41L, captured));
        assertThat(copy((Formula) Integer::toHexString).apply(255)).isEqualTo("ff");
        assertThat(copy((Formula) "ab"::repeat).apply(2)).isEqualTo("abab");
    }

    private record Unit(int unused) implements Serializable {
        static final Unit ONLY = new Unit(0);

        @Serial
        private Object readResolve() {
            return ONLY;
        }
    }

    @Test
    void otherObjectsFollowTheRulesOfJavasSerialisation() {
        assertThat(copy(new Unit(1))).isSameAs(Unit.ONLY);
        assertThat(copy(new Random(7)).nextLong()).isEqualTo(new Random(7).nextLong());
        assertThat(copy(new IllegalStateException("outer", new IOException("inner"))))
                .hasRootCauseMessage("inner");
    }

    @Test
    void whatCannotBeSentIsNamedWithItsPath() {
        assertRefused(Thread.currentThread(), "java.lang.Thread cannot be sent", "make its own");
        assertRefused(new Pair(1, Map.of("log", System.out)), "PrintStream", "Pair.right.get(log)");
        assertRefused(List.of(1, new Box(new Box(this))), "ValueCodecTest", "[1].content.content", "Serializable");
        assertRefused((Runnable) () -> {}, "a lambda of", "(Runnable & Serializable)");
        assertRefused((Formula) x -> codec, "lambda.this", "static");
        MemorySegment closed;
        try (Arena arena = Arena.ofConfined()) {
            closed = arena.allocate(8);
        }
        assertRefused(closed, "closed");
    }

    @Test
    void aValueThatIsTooDeepOrTooLargeIsRefused() {
        Object records = null;
        Object boxes = null;
        for (int i = 0; i < 500_000; i++) {
            records = new Pair(records, null);
            boxes = new Box(boxes);
        }
        assertRefused(records, "nested too deeply", "-Xss");
        assertRefused(boxes, "nested too deeply");

        MemorySegment block = MemorySegment.ofArray(new byte[1 << 20]);
        assertRefused(Stream.generate(block::asReadOnly).limit(2048).toList(), "2 GiB", "in parts");
    }

    @Test
    void releaseDropsOnlyALargeArray() {
        codec.write(new byte[1000], 0);
        byte[] small = codec.bytes();
        codec.release();
        assertThat(codec.bytes()).isSameAs(small);
        codec.write(new byte[10 << 20], 0);
        codec.release();
        assertThat(codec.bytes().length).isLessThan(1 << 20);
    }

    @Test
    void aPluggedSerializerGetsOnlyTheOtherObjects() {
        ValueCodec plugged = new ValueCodec(new StreamCodec() {
            @Override
            public void write(Object value, OutputStream out) throws IOException {
                try (out) {
                    out.write(((AtomicInteger) value).get());
                }
            }

            @Override
            public Object read(InputStream in) throws IOException {
                return new AtomicInteger(in.readAllBytes()[0] + 1);
            }
        });
        AtomicInteger counter = new AtomicInteger(7);
        int end = plugged.write(new Pair(counter, List.of("a", counter)), 0);
        Pair pair = (Pair) plugged.read(plugged.bytes(), 0, end);
        assertThat(pair.left()).hasToString("8").isSameAs(((List<?>) pair.right()).get(1));
        assertThatThrownBy(() -> codec.read(plugged.bytes(), 0, end)).hasMessageContaining("same Serializer");
    }

    @Test
    void classesComeFromTheApplicationsLoaderAndMustMatch(@TempDir Path folder) throws Exception {
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader first = compile(folder.resolve("a"), "int x, int y");
                URLClassLoader second = compile(folder.resolve("b"), "int y, int x")) {
            Object cell = first.loadClass("Cell").getConstructors()[0].newInstance(1, 2);
            for (Object value : List.of(cell, new Box(cell))) {
                assertThatThrownBy(() -> copy(value)).hasMessageContainingAll("class Cell", "same class path");
                Thread.currentThread().setContextClassLoader(first);
                RandomValues.assertAlike(copy(value), value);
                Thread.currentThread().setContextClassLoader(second);
                assertThatThrownBy(() -> copy(value)).hasMessageContainingAll("class Cell", "same build");
                Thread.currentThread().setContextClassLoader(before);
            }
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    private static URLClassLoader compile(Path folder, String components) throws IOException {
        Path source = Files.createDirectory(folder).resolve("Cell.java");
        Files.writeString(source, "public record Cell(" + components + ") {}");
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        return new URLClassLoader(new URL[] {folder.toUri().toURL()});
    }
}
