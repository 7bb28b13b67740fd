/** The BTL within a process. */
module io.verbena.btl.self {
    requires io.verbena.spi;

    provides io.verbena.spi.btl.BtlComponent with
            io.verbena.btl.self.SelfComponent;
}
