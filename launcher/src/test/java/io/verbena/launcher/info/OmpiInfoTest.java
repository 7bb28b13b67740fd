package io.verbena.launcher.info;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.mca.Declarations;
import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.mca.SettingsLoader;
import io.verbena.mca.catalog.Catalog;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OmpiInfoTest {
    private record Run(int status, String out, String err) {}

    @TempDir
    Path home;

    private final Map<String, String> environment = new HashMap<>();

    private Run run(String commandLine) {
        environment.put("HOME", home.toString());
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] args = commandLine.isEmpty() ? new String[0] : commandLine.split(" ", -1);
        int status = OmpiInfo.run(
                args, new SettingsLoader(environment, new Properties()), new PrintWriter(out), new PrintWriter(err));
        return new Run(status, out.toString(), err.toString());
    }

    private Path userFile(String text) throws IOException {
        return Files.writeString(
                Files.createDirectories(home.resolve(".openmpi")).resolve("mca-params.conf"), text);
    }

    @Test
    void theReferencePageIsFresh() throws IOException {
        assertThat(Files.readString(Path.of(System.getProperty("verbena.root"), "docs/parameters.md")))
                .withFailMessage("docs/parameters.md is stale. Run: bin/ompi_info --markdown > docs/parameters.md")
                .isEqualTo(ParameterPage.render(Catalog.load()));
    }

    @Test
    void everyDeclarationIsSound() {
        Catalog catalog = Catalog.load();
        List<Param<?>> declared = new ArrayList<>();
        ServiceLoader.load(Declarations.class).forEach(module -> declared.addAll(module.parameters()));
        catalog.frameworks()
                .forEach(framework ->
                        catalog.components(framework).forEach(component -> declared.addAll(component.parameters())));
        Settings defaults = Settings.of(Map.of());
        assertThat(declared).allSatisfy(param -> {
            assertThat(Settings.of(Map.of(param.name(), defaults.text(param))).text(param))
                    .isEqualTo(defaults.text(param));
            assertThat(param.help()).isNotBlank();
        });
        assertThat(declared.stream()
                        .distinct()
                        .flatMap(param -> Stream.concat(Stream.of(param.name()), param.synonyms().stream())))
                .doesNotHaveDuplicates();
    }

    @Test
    void theSummaryShowsASelectionWithItsSourceAndWhatItExcludes() throws IOException {
        Path file = userFile("# mine\nbtl = sm,self");
        assertThat(run("").out())
                .contains(
                        "                 MCA btl: sm (MCA v2.1.0",
                        "MCA btl tcp: excluded: btl = sm,self, from file (" + file + ":2)",
                        "parameter \"btl\" (current value: \"sm,self\", data source: file (" + file + ":2)");
    }

    @Test
    void anExcludedComponentsParametersAppearOnlyWithAllOrByName() {
        environment.put("OMPI_MCA_btl", "sm,self");
        assertThat(run("--param btl all --level 9").out())
                .contains("btl_sm_eager_limit", "data source: environment")
                .doesNotContain("btl_tcp_");
        assertThat(run("--param btl tcp").out()).contains("btl_tcp_if_include").doesNotContain("\"btl_tcp_eager_limit");
        assertThat(run("--all --parsable").out())
                .contains(Catalog.load().names().stream()
                        .map(name -> ":param:" + name + ":value:")
                        .toList());
    }

    @Test
    void parsableLinesGiveSizesInBytesAndFollowSynonyms() {
        assertThat(run("--parsable --param btl vader -l 4 --mca btl_vader_eager_limit 0x2k")
                        .out()
                        .lines())
                .containsSubsequence(
                        "mca:btl:sm:param:btl_sm_eager_limit:value:2048",
                        "mca:btl:sm:param:btl_sm_eager_limit:source:command line",
                        "mca:btl:sm:param:btl_sm_eager_limit:status:writeable",
                        "mca:btl:sm:param:btl_sm_eager_limit:level:4",
                        "mca:btl:sm:param:btl_sm_eager_limit:type:size_t",
                        "mca:btl:sm:param:btl_vader_eager_limit:synonym_of:name:btl_sm_eager_limit");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            btl_tcp_eager_limit | lots    | a size
            btl_sm_segment_size | 1       | from 4k
            btl                 | tcp,^sm | ^a,b
            btl                 | self,pigeon | sm, tcp
            mpi_show_mca_params | most    | enviro
            """)
    void aBadValueStopsTheCommandAndSaysWhereAndWhatIsAllowed(String name, String value, String allowed)
            throws IOException {
        Path file = userFile("\n\n" + name + " = " + value);
        Run run = run("");
        assertThat(run.status()).isOne();
        assertThat(run.err()).contains(file + ":3", '"' + value + '"', allowed);
    }

    @Test
    void slipsEarnAWarningAndOpenMpisOwnNamesDoNot() throws IOException {
        userFile(
                "mtl = ^ofi\noob_tcp_if_include = eth0\nbtl = ^usnic,uct\nosc = ^ucx,pt2pt\nbtl_vader_fbox_max = 1\ncoll_hcoll_enable = 0");
        assertThat(run("")).returns(0, Run::status).returns("", Run::err);
        Run run = run("--mca btl_tcp_if_inclde lo --mca pml ^ob2 --mca mca_param_files none");
        assertThat(run.status()).isZero();
        assertThat(run.err())
                .contains(
                        "The nearest name is btl_tcp_if_include",
                        "The nearest name is ob1",
                        "Write mca_base_param_files instead");
    }

    @Test
    void losingToTheOverrideFileEarnsAWarning() throws IOException {
        environment.put("OPAL_SYSCONFDIR", home.toString());
        Files.writeString(home.resolve("openmpi-mca-params-override.conf"), "btl = self,sm");
        assertThat(run("--mca btl tcp").err()).contains("btl = tcp is ignored", "override.conf:1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--level 10", "--param btl pigeon", "--param pigeon all", "--param btl", "--pigeon"})
    void aBadCommandLineIsExplained(String commandLine) {
        Run run = run(commandLine);
        assertThat(run.status()).isOne();
        assertThat(run.err()).contains("Fix:");
    }
}
