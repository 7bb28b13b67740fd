/** The PML over BTLs. */
@SuppressWarnings("module") // The digit is part of the name, and no version.
module io.verbena.pml.ob1 {
    requires io.verbena.spi;

    provides io.verbena.spi.pml.PmlComponent with
            io.verbena.pml.ob1.Ob1Component;
}
