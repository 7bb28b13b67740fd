/**
 * The PML that leaves matching and transport to UCX's tag interface.
 *
 * <p>{@link io.verbena.pml.ucx.UcxPml} is the entry. jucx makes the context and the worker; the message path calls UCP
 * directly, through the classes named {@code Ucp...}, which mirror {@code ucp.h}.
 */
@NullMarked
package io.verbena.pml.ucx;

import org.jspecify.annotations.NullMarked;
