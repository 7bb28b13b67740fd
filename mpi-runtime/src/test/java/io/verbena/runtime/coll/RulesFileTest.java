package io.verbena.runtime.coll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.mca.Settings;
import io.verbena.mca.VerbenaException;
import io.verbena.runtime.coll.tuned.TunedComponent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesFileTest {
    /** Broadcasts: flat on up to 4 ranks; on more a pipeline, but from 240 bytes on whatever else applies. */
    private static final String RULES = """
            1 # collectives
            7
            2
            3 1
            0 1 0 0
            5 2
            0 3 0 0
            240 0 0 0
            """;

    @TempDir
    Path folder;

    private String[] settingsWith(String rules) throws IOException {
        Path file = Files.writeString(folder.resolve("rules"), rules);
        return new String[] {
            "coll_tuned_use_dynamic_rules",
            "1",
            "coll_tuned_dynamic_rules_filename",
            file.toString(),
            "coll_tuned_bcast_algorithm",
            "binary_tree"
        };
    }

    private int childrenOfRoot(String rules, int size, int count) throws IOException {
        try (Simulation job = new Simulation(size, settingsWith(rules))) {
            job.run(List.of(Scenario.of(Collective.BCAST, size, count)));
            return (int) Arrays.stream(job.network.traffic[0])
                    .filter(bytes -> bytes > 0)
                    .count();
        }
    }

    @Test
    void rulesBeatTheForcedAlgorithmUnlessTheySayZero() throws IOException {
        assertThat(childrenOfRoot(RULES, 4, 10)).isEqualTo(3);
        assertThat(childrenOfRoot(RULES, 5, 9)).isEqualTo(1);
        assertThat(childrenOfRoot(RULES, 9, 9)).isEqualTo(1);
        assertThat(childrenOfRoot(RULES, 9, 10)).isEqualTo(2);
    }

    @Test
    void aRuleOfVersionTwoMayHaveAFifthNumber() throws IOException {
        assertThat(childrenOfRoot("rule-file-version-2\n1 7 1\n2 2\n0 3 0 0 8\n1 1 0 0\n", 6, 1))
                .isEqualTo(5);
    }

    @Test
    void theFirstSizeServesSmallerCommunicators() throws IOException {
        assertThat(childrenOfRoot("1 7 1 64 1 0 1 0 0", 6, 1)).isEqualTo(5);
    }

    @Test
    void readsAFileAsEditorsSaveIt() throws IOException {
        assertThat(childrenOfRoot(
                        "\uFEFF"
                                + RULES.replace("\n", "\t\r\n\r\n")
                                        .replace(' ', '\t')
                                        .strip(),
                        9,
                        9))
                .isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|line 1: the file ends where the number of collectives is due",
                "1;99|line 2: 99 is not the ID of a collective",
                "1;7 1;4 1;8 1 0 0|line 4: message sizes must start at 0",
                "1;7 1;4 2;0 1 0 0;0 2 0 0|line 5: message sizes must start at 0 and ascend",
                "1;7 2;4 0;2 0|line 4: communicator sizes must ascend",
                "1;7 1;4 1;0 10 0 0|line 4: the algorithm of bcast must be from 0 to 9, not 10",
                "1;7 1;4 1;0 ring 0 0|line 4: a rule's algorithm must be a whole number",
                "1;7 1;4 1;0 1 -2 0|line 4: a rule's fanout cannot be -2",
                "1;7 1;4 99999999999|line 3: no file holds",
                "2;7 0;7 0|line 3: bcast (ID 7) has rules already",
                "1;7 0;2 0|line 3: \"2\" comes after the last rule"
            })
    void namesTheLineOfAMistake(String lines, String message) throws IOException {
        Settings settings = Simulation.settings(settingsWith(lines.replace(';', '\n')));
        assertThatThrownBy(() -> new TunedComponent().check(settings))
                .isInstanceOf(VerbenaException.class)
                .hasMessageContaining(folder.resolve("rules") + ", " + message);
    }

    @Test
    void warnsOfAnAlgorithmThatIsNotHeeded() {
        try (Simulation job = new Simulation(1, "coll_tuned_bcast_algorithm", "chain")) {
            job.run(List.of(Scenario.of(Collective.BCAST, 1, 1)));
            assertThat(job.warnings)
                    .containsExactly(
                            "coll_tuned_bcast_algorithm has no effect unless coll_tuned_use_dynamic_rules is 1.");
        }
    }
}
