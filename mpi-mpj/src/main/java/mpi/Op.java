package mpi;

import io.verbena.platform.jit.Cold;
import io.verbena.platform.jit.Hot;
import io.verbena.platform.jit.Inline;
import io.verbena.runtime.MpiRuntime;
import io.verbena.runtime.datatype.TypeMap;
import io.verbena.runtime.datatype.TypeMaps;
import io.verbena.runtime.error.ErrorClass;
import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.ArrayFunction;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.op.ReduceOp;
import org.jspecify.annotations.Nullable;

/** An operation for reductions: one of those in {@link MPI}, or a user's. */
@Hot
public class Op {
    private final @Nullable PredefinedOp predefined;
    private final @Nullable User_function function;
    private final boolean commutative;

    /** The last type that a predefined operation was found to suit. */
    private @Nullable TypeMap lastChecked;

    /** The last use of a function. Making the same call again then reuses its plan. */
    private @Nullable Binding binding;

    /** A function on a whole operand, which is one element of {@code whole}, so that no algorithm cuts it up. */
    record Binding(Datatype type, int count, TypeMap whole, ReduceOp reduction) {}

    /** Makes an operation. Unless it commutes, its left operand comes from the lower ranks. It gets whole operands, never parts. */
    public Op(User_function function, boolean commute) throws MPIException {
        if (function == null) {
            throw new MPIException("the function is null");
        }
        this.predefined = null;
        this.function = function;
        commutative = commute;
    }

    Op(PredefinedOp predefined) {
        this.predefined = predefined;
        function = null;
        commutative = true;
    }

    /** Does nothing, since an operation holds only memory. */
    public void free() throws MPIException {}

    /** Does nothing; programs for MPJ Express may call it. */
    @Override
    @SuppressWarnings({"removal", "Finalize"})
    public void finalize() throws MPIException {}

    /** The predefined operation, checked against a type; null for a function. */
    @Inline
    @SuppressWarnings("ReferenceEquality") // A type map is the same only as an object.
    @Nullable
    ReduceOp predefinedFor(TypeMap map) {
        if (predefined != null && map != lastChecked) {
            check(predefined, map);
        }
        return predefined;
    }

    @Cold
    private void check(PredefinedOp op, TypeMap map) {
        op.check(map);
        lastChecked = map;
    }

    Binding bind(MpiRuntime runtime, Datatype type, int count) {
        Binding last = binding;
        if (last == null || !last.type().equals(type) || last.count() != count) {
            last = new Binding(
                    type,
                    count,
                    TypeMaps.contiguous(count, type.map),
                    runtime.reductionOf(functionOn(type, count), type.base.element, commutative));
            binding = last;
        }
        return last;
    }

    ArrayFunction functionOn(Datatype type, int count) {
        User_function user = function;
        if (user == null || type.base == BaseType.PACKED) {
            throw new MpiError(
                    ErrorClass.OP,
                    "the operation is not defined for MPI." + type.base + "; objects need a User_function");
        }
        if (user instanceof PairLocation) {
            PairLocation.check(type);
        }
        return (in, inOut, offset) -> user.Call(in, offset, inOut, offset, count, type);
    }
}
