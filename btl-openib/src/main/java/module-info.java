/** The BTL on verbs. */
module io.verbena.btl.openib {
    requires io.verbena.spi;

    provides io.verbena.spi.btl.BtlComponent with
            io.verbena.btl.openib.OpenibComponent;
}
