package io.verbena.mca;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Parses a parameter file.
 *
 * <pre>
 * # a comment; so are // and the block form of C
 * name = value          # the rest of the line, less quotes round it and a comment after a space
 * --mca name value -x VARIABLE -x VARIABLE=value
 * </pre>
 */
final class ParamFile {
    private final Path path;
    private final Source.Kind kind;
    private final List<Setting> settings = new ArrayList<>();
    private final List<Setting> exports = new ArrayList<>();

    private String line = "";
    private int lineNumber;
    private int at;

    /** The line on which an unfinished block comment began, or 0. */
    private int openComment;

    private ParamFile(Path path, Source.Kind kind) {
        this.path = path;
        this.kind = kind;
    }

    static ParamFile read(Path path, Source.Kind kind) {
        ParamFile file = new ParamFile(path, kind);
        for (String line : UserFile.readLines(path)) {
            file.parseLine(line);
        }
        if (file.openComment > 0) {
            file.lineNumber = file.openComment;
            throw file.malformed("This comment is never closed.", "End it with */.");
        }
        return file;
    }

    static boolean isQuote(char c) {
        return c == '"' || c == '\'';
    }

    static boolean isName(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c > 'z' || !(Character.isLetterOrDigit(c) || "_-.:".indexOf(c) >= 0)) {
                return false;
            }
        }
        return !text.isEmpty() && !text.startsWith("-");
    }

    /** Returns the settings in the order of the file. */
    List<Setting> settings() {
        return settings;
    }

    /** Returns the {@code -x} options; the text of each is {@code NAME} or {@code NAME=VALUE}. */
    List<Setting> exports() {
        return exports;
    }

    private void parseLine(String text) {
        line = text;
        lineNumber++;
        at = 0;
        while (skipToContent()) {
            if (line.charAt(at) == '-') {
                parseOption();
            } else {
                parseAssignment();
            }
        }
    }

    private void parseAssignment() {
        String name = word("=");
        if (!isName(name) || !skipEquals()) {
            throw malformed(
                    "Cannot understand \"" + excerpt() + "\".",
                    "Write NAME = VALUE, --mca NAME VALUE or -x VARIABLE=VALUE, or start a comment with #.");
        }
        int afterEquals = at;
        skipSpace();
        settings.add(new Setting(name, at > afterEquals && isBareComment() ? "" : value(), source()));
    }

    /** Tells an empty value with a comment from a path that begins with two slashes or with a wildcard. */
    private boolean isBareComment() {
        return line.startsWith("#", at) || line.startsWith("// ", at) || line.startsWith("/* ", at);
    }

    private String value() {
        int start = at;
        if (at < line.length() && isQuote(line.charAt(at))) {
            String quoted = quoted();
            int afterQuote = at;
            skipSpace();
            if (at == line.length() || isComment()) {
                return quoted;
            }
            at = afterQuote;
        }
        while (at < line.length() && !(at > start && isSpace(at - 1) && isComment())) {
            if (isQuote(line.charAt(at)) && isSpace(at - 1)) {
                int close = Math.max(at, line.indexOf(line.charAt(at), at + 1));
                check(at, close, true);
                at = close;
            }
            check(at, at + 1, false);
            at++;
        }
        int end = at;
        while (end > start && isSpace(end - 1)) {
            end--;
        }
        return line.substring(start, end);
    }

    private void parseOption() {
        String option = word("");
        switch (option.toLowerCase(Locale.ROOT)) {
            case "--mca", "-mca", "--gmca", "-gmca" -> {
                String name = skipToContent() ? word("") : "";
                if (!isName(name) || !skipToContent()) {
                    throw malformed(option + " lacks a name or a value.", "Write " + option + " NAME VALUE.");
                }
                settings.add(new Setting(name, word(""), source()));
            }
            case "--x", "-x" -> {
                String name = skipToContent() ? word("=") : "";
                if (name.isEmpty() || name.startsWith("-")) {
                    throw malformed(option + " lacks a variable.", "Write -x NAME or -x NAME=VALUE.");
                }
                exports.add(new Setting(option, name + exportedValue(), source()));
            }
            default ->
                throw malformed(
                        "The option " + option + " has no meaning in a parameter file.",
                        "Use only --mca NAME VALUE and -x VARIABLE=VALUE here.");
        }
    }

    private String exportedValue() {
        int afterName = at;
        if (!skipEquals()) {
            return "";
        }
        boolean spaced = at > afterName + 1;
        return "=" + (spaced && !skipToContent() ? "" : word(""));
    }

    /** Reads up to a space or one of {@code stops}, as a shell would: quotes protect and are dropped. */
    private String word(String stops) {
        StringBuilder word = new StringBuilder();
        while (at < line.length() && !isSpace(at) && stops.indexOf(line.charAt(at)) < 0) {
            if (isQuote(line.charAt(at))) {
                word.append(quoted());
            } else {
                check(at, at + 1, false);
                word.append(line.charAt(at++));
            }
        }
        return word.toString();
    }

    private String quoted() {
        int close = line.indexOf(line.charAt(at), at + 1);
        if (close < 0) {
            throw malformed("A quote is never closed in \"" + excerpt() + "\".", "Close it on the same line.");
        }
        check(at, close, true);
        String text = line.substring(at + 1, close);
        at = close + 1;
        return text;
    }

    private void check(int from, int to, boolean quoted) {
        for (int i = from; i < to; i++) {
            VerbenaException flaw = UserFile.flawAt(line, i, quoted);
            if (flaw != null) {
                throw malformed(flaw.what(), flaw.fix());
            }
        }
    }

    private boolean skipEquals() {
        skipSpace();
        boolean found = line.startsWith("=", at);
        at += found ? 1 : 0;
        return found;
    }

    /** Skips space and comments, and tells whether anything is left on the line. */
    private boolean skipToContent() {
        while (true) {
            if (openComment > 0) {
                int close = line.indexOf("*/", at);
                if (close < 0) {
                    at = line.length();
                    return false;
                }
                at = close + 2;
                openComment = 0;
            }
            skipSpace();
            if (!line.startsWith("/*", at)) {
                at = isComment() ? line.length() : at;
                return at < line.length();
            }
            at += 2;
            openComment = lineNumber;
        }
    }

    private void skipSpace() {
        while (at < line.length() && isSpace(at)) {
            at++;
        }
    }

    private boolean isSpace(int index) {
        // Text that is copied from a web page has no-break spaces.
        return Character.isWhitespace(line.charAt(index)) || Character.isSpaceChar(line.charAt(index));
    }

    private boolean isComment() {
        return line.startsWith("#", at) || line.startsWith("//", at) || line.startsWith("/*", at);
    }

    private String excerpt() {
        String text = line.strip();
        return text.length() > 80 ? text.substring(0, 80) + "..." : text;
    }

    private Source source() {
        return new Source(kind, path.toString(), lineNumber);
    }

    private VerbenaException malformed(String what, String fix) {
        return new VerbenaException(what + "\n  Where: " + path + ":" + lineNumber, fix);
    }
}
