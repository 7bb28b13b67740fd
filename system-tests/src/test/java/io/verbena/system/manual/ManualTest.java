package io.verbena.system.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.system.harness.Testbed;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks that a reader can get to every page, and that every link leads somewhere. */
class ManualTest {
    @Test
    void everyLinkLeadsToAFileAndEveryAnchorToAHeading() {
        Stream<Page> pages = Stream.concat(Page.all().stream(), Stream.of(page("CHANGELOG.md")));
        assertThat(pages.flatMap(page -> page.links().stream()
                        .filter(link -> !leadsSomewhere(page, link))
                        .map(link -> page.name() + " links to " + link)))
                .isEmpty();
    }

    @Test
    void theReadmeListsEveryUsersPageAndContributingTheRest() {
        List<String> forUsers = page("README.md").links();
        List<String> forContributors = page("CONTRIBUTING.md").links();
        assertThat(Page.all().stream().map(Page::name).filter(name -> !name.equals("README.md")))
                .allMatch(name -> (name.startsWith("docs/contributors/") ? forContributors : forUsers).contains(name));
    }

    private static Page page(String name) {
        return Page.read(Testbed.ROOT.resolve(name));
    }

    private static boolean leadsSomewhere(Page page, String link) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
        return Files.exists(target)
                && (parts.length == 1 || Page.read(target).anchors().contains(parts[1]));
    }
}
