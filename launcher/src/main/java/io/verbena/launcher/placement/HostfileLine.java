package io.verbena.launcher.placement;

import io.verbena.mca.UserFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A line of a hostfile, rankfile or node file that holds more than a comment.
 *
 * @param words what stands between white space; {@code a = b} is the one word {@code a=b}
 * @param where the file and line, for messages
 */
record HostfileLine(List<String> words, String where) {
    static List<HostfileLine> readAll(Path file) {
        List<HostfileLine> lines = new ArrayList<>();
        int number = 0;
        for (String text : UserFile.readLines(file, JobLimits.FILE_BYTES)) {
            number++;
            List<String> words = split(before("//", before("#", text)));
            if (!words.isEmpty()) {
                lines.add(new HostfileLine(words, file + ", line " + number));
            }
        }
        return lines;
    }

    private static String before(String comment, String text) {
        int start = text.indexOf(comment);
        return start < 0 ? text : text.substring(0, start);
    }

    static List<String> split(String text) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean gap = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isWhitespace(c) || Character.isSpaceChar(c)) {
                gap = true;
                continue;
            }
            if (gap && c != '=' && !word.isEmpty() && word.charAt(word.length() - 1) != '=') {
                words.add(word.toString());
                word.setLength(0);
            }
            gap = false;
            word.append(c);
        }
        if (!word.isEmpty()) {
            words.add(word.toString());
        }
        return words;
    }
}
