package io.verbena.runtime.object;

import io.verbena.runtime.error.MpiError;
import io.verbena.runtime.op.ArrayFunction;

/** Combines the bodies of several ranks with a user's function of arrays of objects. */
public final class ObjectReduction {
    private final ObjectCodec codec;
    private final ObjectArray model;
    private final ArrayFunction function;

    /** The function gets arrays of the class and shape of {@code model}. */
    public ObjectReduction(ObjectCodec codec, ObjectArray model, ArrayFunction function) {
        this.codec = codec;
        this.model = model;
        this.function = function;
    }

    /** Combines the bodies of ranks 0 to {@code last}, in their order. A failure becomes the result. */
    public ObjectCodec.Body fold(byte[] bytes, int[] starts, int[] lengths, int last) {
        try {
            if (model.count() == 0) {
                return codec.encode(model);
            }
            ObjectArray result = model.blank();
            codec.decode(bytes, starts[last], lengths[last], result);
            for (int rank = last - 1; rank >= 0; rank--) {
                ObjectArray operand = model.blank();
                codec.decode(bytes, starts[rank], lengths[rank], operand);
                ArrayFunction.call(function, operand.array(), result.array(), result.offset());
            }
            return codec.encode(result);
        } catch (MpiError e) {
            return codec.encode(e);
        }
    }
}
