package io.verbena.system.manual;

import io.verbena.system.harness.Testbed;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.ext.heading.anchor.IdGenerator;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;

/** A Markdown page of the manual, named by its path in the checkout. */
record Page(String name, Node document) {
    private static final String OURS =
            "(bin/)?(mpirun|mpiexec|mpijavac?|mpjrun\\.sh|ompi_info|fabric)|(bench|testbed)/[a-z-]+";
    private static final Pattern COMMAND = Pattern.compile("(" + OURS + ") .+");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\.\\.\\.|[ \\[][A-Z]+(?![\\w=])");
    private static final Pattern PROGRAM = Pattern.compile("(?sm)^(?:public )?(?:final )?class (\\w+).*void main\\(");

    /** The README, the guide for contributors, and all that is under docs. */
    static List<Page> all() {
        try (Stream<Path> docs = Files.walk(Testbed.ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of("README.md", "CONTRIBUTING.md").map(Testbed.ROOT::resolve),
                            docs.filter(file -> file.toString().endsWith(".md")).sorted())
                    .map(Page::read)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Page read(Path file) {
        try {
            return new Page(
                    Testbed.ROOT.relativize(file).toString(),
                    Parser.builder().build().parse(Files.readString(file)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Path file() {
        return Testbed.ROOT.resolve(name);
    }

    /**
     * What a reader may type, in the page's order: each {@code sh} block, and each of Verbena's commands that the text
     * quotes with arguments. A quotation with a placeholder, such as {@code FILE}, gives a syntax and is left out.
     */
    List<String> scripts() {
        List<String> scripts = new ArrayList<>();
        for (Node node : within(document).toList()) {
            if (node instanceof FencedCodeBlock block && block.getInfo().equals("sh")) {
                scripts.add(block.getLiteral().replace("\\\n", ""));
            } else if (node instanceof Code quoted
                    && COMMAND.matcher(quoted.getLiteral()).matches()
                    && !PLACEHOLDER.matcher(quoted.getLiteral()).find()
                    && !scripts.contains(quoted.getLiteral())) {
                scripts.add(quoted.getLiteral());
            }
        }
        return scripts;
    }

    /** The lines of other blocks that look like commands, and that {@link #scripts} would miss. */
    List<String> commandsInOtherBlocks() {
        return blocks().filter(block -> !block.getInfo().equals("sh"))
                .flatMap(block -> block.getLiteral()
                        .lines()
                        .filter(line -> block.getInfo().matches("bash|shell|console")
                                || line.startsWith("$ ")
                                || COMMAND.matcher(line).matches()))
                .toList();
    }

    /** The source of each whole Java program, by the name of its class. */
    Map<String, String> programs() {
        Map<String, String> programs = new LinkedHashMap<>();
        blocks().filter(block -> block.getInfo().equals("java")).forEach(block -> {
            Matcher program = PROGRAM.matcher(block.getLiteral());
            if (program.find()) {
                programs.put(program.group(1), block.getLiteral());
            }
        });
        return programs;
    }

    /** The destinations of links and pictures, but for those on the web. */
    List<String> links() {
        return within(document)
                .flatMap(node -> switch (node) {
                    case Link link -> Stream.of(link.getDestination());
                    case Image image -> Stream.of(image.getDestination());
                    default -> Stream.<String>empty();
                })
                .filter(destination -> !destination.contains("://"))
                .toList();
    }

    List<String> anchors() {
        IdGenerator ids = IdGenerator.builder().build();
        return within(document)
                .filter(Heading.class::isInstance)
                .map(heading -> ids.generateId(within(heading).map(Page::words).collect(Collectors.joining())))
                .toList();
    }

    private static String words(Node node) {
        return switch (node) {
            case Text text -> text.getLiteral();
            case Code code -> code.getLiteral();
            default -> "";
        };
    }

    private Stream<FencedCodeBlock> blocks() {
        return within(document).filter(FencedCodeBlock.class::isInstance).map(FencedCodeBlock.class::cast);
    }

    private static Stream<Node> within(Node parent) {
        return Stream.iterate(parent.getFirstChild(), node -> node != null, Node::getNext)
                .flatMap(node -> Stream.concat(Stream.of(node), within(node)));
    }
}
