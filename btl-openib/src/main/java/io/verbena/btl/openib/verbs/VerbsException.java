package io.verbena.btl.openib.verbs;

import io.verbena.mca.VerbenaException;

/** A call into the RDMA stack failed. */
public final class VerbsException extends VerbenaException {
    private static final long serialVersionUID = 1L;

    /** Takes a clause, such as "ibv_create_qp failed: Invalid argument", which the catcher makes into a sentence. */
    public VerbsException(String clause, String fix) {
        super(clause, fix);
    }
}
