package io.verbena.runtime.topo;

import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import java.util.Arrays;
import java.util.SortedSet;
import java.util.TreeSet;

/** Chooses the dimensions of a grid. */
public final class GridShape {
    private final int[] divisors;
    private final int[] trial;
    private final int[] best;
    private int bestSpread = Integer.MAX_VALUE;

    private GridShape(int points, int axes) {
        divisors = divisorsOf(points);
        trial = new int[axes];
        best = new int[axes];
    }

    /** Replaces the zeros, in descending order and as evenly as can be, so that the product is {@code points}. */
    public static void fill(int points, int[] extents) {
        if (points < 1) {
            throw new MpiError(ErrorClass.DIMS, "a grid cannot have " + points + " points");
        }
        int rest = points;
        int free = 0;
        for (int extent : extents) {
            if (extent < 0 || (extent > 0 && rest % extent != 0)) {
                throw impossible(points, extents);
            }
            rest /= Math.max(extent, 1);
            free += extent == 0 ? 1 : 0;
        }
        if (free == 0) {
            if (rest != 1) {
                throw impossible(points, extents);
            }
            return;
        }
        // No int has as many prime factors as bits, so further axes get 1.
        GridShape shape = new GridShape(rest, Math.min(free, Integer.SIZE));
        shape.search(0, rest, rest);
        for (int axis = 0, next = 0; axis < extents.length; axis++) {
            if (extents[axis] == 0) {
                extents[axis] = next < shape.best.length ? shape.best[next++] : 1;
            }
        }
    }

    /** Tries factors in ascending order, so among shapes of equal spread the one with the smallest large ones wins. */
    private void search(int axis, int rest, int most) {
        if (axis == trial.length) {
            if (rest == 1 && trial[0] - trial[axis - 1] < bestSpread) {
                bestSpread = trial[0] - trial[axis - 1];
                System.arraycopy(trial, 0, best, 0, axis);
            }
            return;
        }
        for (int i = 0; i < divisors.length && divisors[i] <= Math.min(most, rest); i++) {
            int factor = divisors[i];
            int left = trial.length - axis - 1;
            if (rest % factor == 0 && Math.pow(factor, left + 1) >= rest) {
                trial[axis] = factor;
                double smallestAtMost = left == 0 ? factor : Math.pow(rest / (double) factor, 1.0 / left);
                if (trial[0] - Math.floor(smallestAtMost + 1e-6) < bestSpread) {
                    search(axis + 1, rest / factor, factor);
                }
            }
        }
    }

    private static int[] divisorsOf(int number) {
        SortedSet<Integer> divisors = new TreeSet<>();
        for (int divisor = 1; divisor <= number / divisor; divisor++) {
            if (number % divisor == 0) {
                divisors.add(divisor);
                divisors.add(number / divisor);
            }
        }
        int[] sorted = new int[divisors.size()];
        for (int i = 0; i < sorted.length; i++) {
            sorted[i] = divisors.removeFirst();
        }
        return sorted;
    }

    private static MpiError impossible(int points, int[] extents) {
        return new MpiError(
                ErrorClass.DIMS, "no grid of the form " + Arrays.toString(extents) + " has " + points + " points");
    }
}
