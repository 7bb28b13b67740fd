package io.verbena.runtime.io;

import io.verbena.runtime.datatype.StridedRuns;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;

/**
 * The bytes of a file that a rank sees: copies of a file type, laid end to end from a displacement. A <em>position</em>
 * counts the bytes seen, and an <em>offset</em> all bytes of the file.
 */
record View(long displacement, long unit, TypeMap type) {
    static final View WHOLE = new View(0, 1, TypeMap.BYTE);

    static View of(long displacement, TypeMap element, TypeMap type, boolean writable) {
        if (displacement < 0) {
            throw new MpiError(ErrorClass.ARG, "the displacement is " + displacement + ", and must not be negative");
        }
        if (element.size() == 0 || type.size() % element.size() != 0) {
            throw new MpiError(
                    ErrorClass.TYPE,
                    "the file type has " + type.size() + " bytes of data, which are not whole elementary types of "
                            + element.size());
        }
        if (type.size() > 0 && (type.trueLowerBound() < 0 || type.extent() <= 0)) {
            throw new MpiError(ErrorClass.TYPE, "a file type needs a positive extent, and no negative displacement");
        }
        if (type.size() > 0 && writable && !type.ascends()) {
            throw new MpiError(
                    ErrorClass.TYPE,
                    "the pieces of a file type must ascend without overlapping, unless the file is opened with MODE_RDONLY");
        }
        return new View(displacement, element.size(), type);
    }

    /** Whether each byte lies above the one before it, from one copy of the type to the next too. */
    boolean ascends() {
        return type.ascends() && type.trueExtent() <= type.extent();
    }

    boolean isContiguous() {
        return type.isContiguous(2);
    }

    /** The position of a number of elementary types. */
    long positionOf(long elements) {
        if (elements < 0 || elements > Long.MAX_VALUE / unit) {
            throw new MpiError(ErrorClass.ARG, "the offset " + elements + " is negative, or beyond any file");
        }
        return elements * unit;
    }

    long offsetOf(long position) {
        return type.size() == 0 ? displacement : displacement + type.offsetOf(position);
    }

    /** Checks that bytes can lie at a position, and returns an offset that is above all of them. */
    long limitOf(long position, long bytes) {
        if (type.size() == 0) {
            if (bytes == 0) {
                return displacement;
            }
            throw new MpiError(ErrorClass.TYPE, "the view's file type is empty, so it has no place for data");
        }
        try {
            long lastCopy = Math.addExact(position, Math.max(0, bytes - 1)) / type.size();
            return Math.addExact(
                    Math.addExact(Math.multiplyExact(lastCopy, type.extent()), displacement),
                    type.trueLowerBound() + type.trueExtent());
        } catch (ArithmeticException e) {
            throw new MpiError(ErrorClass.ARG, "the access reaches beyond any file", e);
        }
    }

    /** The first position whose offset is at least this. Exact only if the view {@link #ascends()}. */
    long positionAt(long offset) {
        if (type.size() == 0 || offset - displacement <= type.trueLowerBound()) {
            return 0;
        }
        long copies = (offset - displacement - type.trueLowerBound()) / type.extent();
        long within = offset - displacement - copies * type.extent();
        long low = 0;
        for (long high = type.size(); low < high; ) {
            long middle = (low + high) >>> 1;
            if (type.offsetOf(middle) < within) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return copies * type.size() + low;
    }

    /** How many of the bytes at a position come before the first that lies past the end of the file. */
    long readable(long position, long bytes, long fileSize) {
        if (ascends()) {
            return Math.clamp(positionAt(fileSize) - position, 0, bytes);
        }
        long[] seen = {0, bytes};
        type.forEachRun(displacement, position, bytes, (offset, length) -> {
            if (offset + length > fileSize) {
                seen[1] = Math.min(seen[1], seen[0] + Math.max(0, fileSize - offset));
            }
            seen[0] += length;
        });
        return seen[1];
    }

    StridedRuns runs(long position, long bytes) {
        return new StridedRuns().set(type, displacement, position, bytes);
    }
}
