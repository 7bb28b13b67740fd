package io.verbena.mca.catalog;

import java.util.Collection;
import java.util.Optional;

/** Finds the name that a mistyped one was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** Returns the candidate that is fewest edits from a name, if it is within {@code maxEdits}. */
    public static Optional<String> nearest(String name, Collection<String> candidates, int maxEdits) {
        String best = null;
        int fewest = maxEdits + 1;
        for (String candidate : candidates) {
            int edits = Math.abs(candidate.length() - name.length()) < fewest ? distance(name, candidate) : fewest;
            if (edits < fewest) {
                fewest = edits;
                best = candidate;
            }
        }
        return Optional.ofNullable(best);
    }

    /** Counts the insertions, deletions, changes and swaps of neighbours that turn one text into the other. */
    private static int distance(String a, String b) {
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int change = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(change, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
