/** The PML over BTLs. */
module io.verbena.pml.ob1 {
    requires io.verbena.spi;

    provides io.verbena.spi.pml.PmlComponent with
            io.verbena.pml.ob1.Ob1Component;
}
