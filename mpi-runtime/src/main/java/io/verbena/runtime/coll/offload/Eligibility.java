package io.verbena.runtime.coll.offload;

import io.verbena.runtime.coll.Call;
import io.verbena.runtime.datatype.Predefined;
import io.verbena.runtime.op.PredefinedOp;
import io.verbena.runtime.op.ReduceOp;
import io.verbena.spi.coll.OffloadArguments;
import io.verbena.spi.coll.OffloadArguments.Element;
import io.verbena.spi.coll.OffloadArguments.Kind;
import io.verbena.spi.coll.OffloadArguments.Operator;
import org.jspecify.annotations.Nullable;

/**
 * Says which calls a library would carry out just as we do. Every rank must give the same answer, so it looks only at what
 * MPI makes equal on all: the bytes, the operation and its primitive. Datatypes and kinds of buffer may differ.
 */
final class Eligibility {
    private Eligibility() {}

    /** Whether the call can be offloaded. If so, it has described all but the buffers. */
    static boolean describe(Call call, Kind kind, int ranks, OffloadArguments into) {
        into.kind = kind;
        into.root = call.root();
        into.element = Element.BYTE;
        into.operator = Operator.SUM;
        ReduceOp reduction = call.schedule().reduction();
        if (reduction != null) {
            Element element = elementOf(call.schedule().type().uniform());
            Operator operator = reduction instanceof PredefinedOp op ? operatorOf(op) : null;
            boolean real = element == Element.FLOAT || element == Element.DOUBLE;
            // C's comparisons lose a NaN, and take the two zeros for equal.
            if (element == null
                    || operator == null
                    || (real && operator != Operator.SUM && operator != Operator.PROD)) {
                return false;
            }
            into.element = element;
            into.operator = operator;
        }
        return kind == Kind.BARRIER || (call.commonBytes(ranks) > 0 && hasWholeBlocks(call, kind, ranks));
    }

    /** A rank with an empty block need not wait for the others, and so could miss their {@link FailureNotices}. */
    private static boolean hasWholeBlocks(Call call, Kind kind, int ranks) {
        if (kind == Kind.REDUCE_SCATTER) {
            for (int rank = 0; rank < ranks; rank++) {
                if (call.send().size(rank) == 0) {
                    return false;
                }
            }
        }
        return (kind != Kind.ALLGATHER && kind != Kind.ALLTOALL)
                || call.send().size(0) == call.receive().size(0);
    }

    static int bytesOf(Element element) {
        return switch (element) {
            case BYTE -> Byte.BYTES;
            case CHAR, SHORT -> Short.BYTES;
            case INT, FLOAT -> Integer.BYTES;
            case LONG, DOUBLE -> Long.BYTES;
        };
    }

    private static @Nullable Element elementOf(@Nullable Predefined type) {
        if (type == null) {
            return null;
        }
        return switch (type) {
            case BYTE, BOOLEAN -> Element.BYTE;
            case CHAR -> Element.CHAR;
            case SHORT -> Element.SHORT;
            case INT -> Element.INT;
            case LONG -> Element.LONG;
            case FLOAT -> Element.FLOAT;
            case DOUBLE -> Element.DOUBLE;
            default -> null;
        };
    }

    private static @Nullable Operator operatorOf(PredefinedOp op) {
        return switch (op) {
            case SUM -> Operator.SUM;
            case PROD -> Operator.PROD;
            case MAX -> Operator.MAX;
            case MIN -> Operator.MIN;
            case LAND -> Operator.LAND;
            case LOR -> Operator.LOR;
            case LXOR -> Operator.LXOR;
            case BAND -> Operator.BAND;
            case BOR -> Operator.BOR;
            case BXOR -> Operator.BXOR;
            default -> null;
        };
    }
}
