/** Collectives on UCC. */
module io.verbena.coll.ucc {
    requires io.verbena.spi;

    provides io.verbena.spi.coll.Offload with
            io.verbena.coll.ucc.UccContext;
}
