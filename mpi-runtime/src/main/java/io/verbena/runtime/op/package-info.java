/** ReduceOp operations: the contract that collectives and windows use, and the predefined ones. */
@NullMarked
package io.verbena.runtime.op;

import org.jspecify.annotations.NullMarked;
