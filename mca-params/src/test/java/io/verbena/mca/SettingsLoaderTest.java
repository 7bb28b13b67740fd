package io.verbena.mca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsLoaderTest {
    private static final Param<String> P = Param.string("p").synonym("alias").help("A text.");

    @TempDir
    Path root;

    private final Map<String, String> environment = new HashMap<>();
    private final Properties properties = new Properties();

    @BeforeEach
    void install() {
        environment.put("HOME", root + "/home");
        properties.setProperty("verbena.home", root.toString());
    }

    private String write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        return Files.writeString(root.resolve(file), text).toString();
    }

    private SettingsLoader loader() {
        return new SettingsLoader(environment, properties);
    }

    private static String shown(Settings settings) {
        return settings.get(P) + " from " + settings.source(P);
    }

    @Test
    void eachSourceBeatsAllWeakerOnes() throws IOException {
        assertThat(shown(loader().load())).isEqualTo(" from default");
        String system = write("etc/openmpi-mca-params.conf", "p = early\nalias = system");
        assertThat(shown(loader().load())).isEqualTo("system from file (" + system + ":2)");
        String user = write("home/.openmpi/mca-params.conf", "p = user");
        assertThat(shown(loader().load())).isEqualTo("user from file (" + user + ":1)");
        String aggregate = write("am.conf", "alias = aggregate");
        assertThat(loader().aggregate(aggregate).load().get(P)).isEqualTo("aggregate");
        String tune = write("tune.conf", "--mca p tune");
        Supplier<SettingsLoader> files = () -> loader().tune(tune).aggregate(aggregate);
        assertThat(files.get().load().get(P)).isEqualTo("tune");
        environment.put("OMPI_MCA_alias", "variable");
        assertThat(shown(files.get().load())).isEqualTo("variable from environment");
        assertThat(shown(files.get().mca("p", "option").load())).isEqualTo("option from command line");
        properties.setProperty("ompi.mca.p", "property");
        assertThat(shown(files.get().load())).isEqualTo("property from command line");
        String override = write("etc/openmpi-mca-params-override.conf", "\np = fixed");
        Settings fixed = files.get().mca("p", "option").load();
        assertThat(shown(fixed)).isEqualTo("fixed from override file (" + override + ":2)");
        assertThat(fixed.isWritable(P)).isFalse();
    }

    @Test
    void theLeftmostFileOfAListWins() throws IOException {
        String a = write("etc/amca-param-sets/a", "p = a");
        String b = write("b", "p = b");
        assertThat(loader().tune("a," + b).load().get(P)).isEqualTo("a");
        assertThat(loader().tune(b).tune("a").load().get(P)).isEqualTo("b");
        assertThat(loader().aggregate(b + ":a").load().get(P)).isEqualTo("b");
        assertThat(loader().mca("mca_base_param_files", a + "," + b).load().get(P))
                .isEqualTo("a");
        assertThatThrownBy(() -> loader().tune("absent").load()).hasMessageContainingAll("absent", "--tune");
    }

    @Test
    void filesCanBeTurnedOff() throws IOException {
        write("home/.openmpi/mca-params.conf", "p = user");
        assertThat(loader().mca("mca_base_param_files", "none").load().isSet(P)).isFalse();
    }

    @Test
    void aNameMayBeGivenOnceOnTheCommandLine() {
        assertThatThrownBy(() -> loader().mca("p", "1").mca("p", "2")).hasMessageContaining("given twice");
    }

    @Test
    void aRankLearnsValuesWithTheirSourcesAndTheExports() throws IOException {
        String tune = write("tune.conf", "-x A=1 -x HOME\np = caf\u00e9");
        Map<String, String> handed = new HashMap<>(
                loader().tune(tune).mca("mca_base_env_list", "B=2;C=3").load().environmentForRanks());
        assertThat(handed).containsAllEntriesOf(Map.of("A", "1", "B", "2", "C", "3", "HOME", root + "/home"));
        Files.delete(Path.of(tune));
        Settings rank = new SettingsLoader(handed, new Properties()).load();
        assertThat(shown(rank)).isEqualTo("caf\u00e9 from file (" + tune + ":2)");
        assertThat(rank.winners()).allMatch(rank::isFromLauncher);

        handed.put("OMPI_MCA_p", "from a wrapper script");
        assertThat(shown(new SettingsLoader(handed, new Properties()).load()))
                .isEqualTo("from a wrapper script from environment");
    }
}
