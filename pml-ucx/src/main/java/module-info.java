/** The PML on UCX. */
@SuppressWarnings("requires-automatic") // jucx has no descriptor.
module io.verbena.pml.ucx {
    requires io.verbena.spi;
    requires jucx;

    provides io.verbena.spi.pml.PmlComponent with
            io.verbena.pml.ucx.UcxComponent;
}
