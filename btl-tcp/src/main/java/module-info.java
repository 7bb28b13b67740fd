/** The BTL on sockets. */
module io.verbena.btl.tcp {
    requires io.verbena.spi;

    provides io.verbena.spi.btl.BtlComponent with
            io.verbena.btl.tcp.TcpComponent;
}
