/** The BTL on shared memory. */
module io.verbena.btl.sm {
    requires io.verbena.spi;

    provides io.verbena.spi.btl.BtlComponent with
            io.verbena.btl.sm.SmComponent;
}
