package io.verbena.runtime.coll.schedule;

/** Writes steps whose operands change from one run of a schedule to the next. See {@link Lane#addRewritten}. */
public interface Rewriter {
    /** Writes the steps for the coming run. The same arguments must always give as many, and no message or mark. */
    void write(Lane lane, int kind, long in, long out, long bytes, int root);
}
