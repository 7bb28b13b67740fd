package io.verbena.mca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParamTest {
    private enum Colour {
        RED,
        DARK_GREEN,
        BLUE
    }

    private static final Param<Long> SIZE = Param.size("a_size").help("A size.");
    private static final Param<Integer> COUNT =
            Param.integer("a_count").range(-1, 100).named("auto", -1).help("A count.");
    private static final Param<Boolean> SWITCH = Param.bool("a_switch").help("A switch.");
    private static final Param<Colour> COLOUR =
            Param.enumeration("a_colour", Colour.class).help("A colour.");
    private static final Param<Set<Colour>> COLOURS =
            Param.flags("colours", Colour.class).help("Colours.");

    private static <T> T read(Param<T> param, String text) {
        return Settings.of(Map.of(param.name(), text)).get(param);
    }

    @ParameterizedTest
    @ValueSource(strings = {"32768", "32k", "32K", "32kb", "32 KiB", "0x8000", "0X20k", "0100000", " +32768 "})
    void sizesHaveManySpellings(String text) {
        assertThat(read(SIZE, text)).isEqualTo(32768);
    }

    @ParameterizedTest
    @ValueSource(strings = {"lots", "", "k", "-1", "1.5k", "12x", "0x", "08", "#10", "1,024", "8589934592g", "1 2"})
    void aMalformedSizeIsNeverReadAsZero(String text) {
        assertThatThrownBy(() -> read(SIZE, text))
                .isInstanceOf(VerbenaException.class)
                .hasMessageContainingAll("a_size must be a size", '"' + text + '"', "command line");
    }

    @Test
    void anyNumberReadsBackInEveryBaseAndUnit() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            long number = random.nextLong(1L << random.nextInt(1, 33));
            int power = random.nextInt(4);
            String unit = List.of("", "k", "M", "g").get(power);
            for (String digits :
                    List.of("" + number, "0x" + Long.toHexString(number), "0" + Long.toOctalString(number))) {
                assertThat(read(SIZE, digits + unit)).as(digits + unit).isEqualTo(number << (10 * power));
            }
        }
    }

    @Test
    void rangesIncludeBothEnds() {
        assertThat(read(COUNT, "100")).isEqualTo(100);
        assertThat(read(COUNT, "Auto")).isEqualTo(-1);
        for (String text : List.of("101", "-2", "4294967297")) {
            assertThatThrownBy(() -> read(COUNT, text)).hasMessageContainingAll("from -1 to 100", "auto", text);
        }
    }

    @Test
    void booleansTakeWordsInAnyCaseAndIntegers() {
        assertThat(List.of("1", "-1", "TRUE", "t", "Yes", "y", "enabled")).allMatch(text -> read(SWITCH, text));
        assertThat(List.of("0", "False", "f", "NO", "n", "disabled")).noneMatch(text -> read(SWITCH, text));
        assertThatThrownBy(() -> read(SWITCH, "maybe")).hasMessageContainingAll("maybe", "enabled");
    }

    @Test
    void enumerationsAndFlagsTakeNamesOrNumbers() {
        assertThat(List.of("dark_green", "DARK-GREEN", "1")).allMatch(text -> read(COLOUR, text) == Colour.DARK_GREEN);
        assertThatThrownBy(() -> read(COLOUR, "3")).hasMessageContaining("red (0), dark_green (1), blue (2)");
        assertThat(read(COLOURS, "blue, Red"))
                .containsExactly(Colour.RED, Colour.BLUE)
                .isEqualTo(read(COLOURS, "5"));
        assertThatThrownBy(() -> read(COLOURS, "8")).hasMessageContaining("blue (4)");
    }

    @Test
    void listsDropSpaceAndEmptyItems() {
        assertThat(read(Param.list("a_list").help("A list."), " a, b ,,c,")).containsExactly("a", "b", "c");
    }

    @Test
    void aFamilyHasAMemberForEachSuffix() {
        Param<Integer> family = Param.integer("speed").defaultValue(5).family().help("A speed.");
        Settings settings = Settings.of(Map.of("speed_mlx5_0:1", "7"));
        assertThat(settings.get(family.member("mlx5_0:1"))).isEqualTo(7);
        assertThat(settings.get(family.member("mlx5_0:2"))).isEqualTo(5);
    }
}
