/** The BTL on verbs. */
module io.verbena.btl.openib {
    requires io.verbena.spi;

    provides io.verbena.mca.Declarations with
            io.verbena.btl.openib.config.MemoryParams;
    provides io.verbena.spi.btl.BtlComponent with
            io.verbena.btl.openib.OpenibComponent;
}
