package io.verbena.codec;

import java.io.IOException;
import java.io.Serializable;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * A serialisable lambda travels as the values that it captures. The description holds the rest of its
 * {@link SerializedLambda}, from which the class that contains the lambda makes it again.
 */
final class LambdaShape extends ClassShape {
    private static final int LINES = 10;

    /** At the sender the lambda's {@code writeReplace}; at the receiver its class's {@code $deserializeLambda$}. */
    private final Method method;

    private final String[] lines;
    private volatile byte @Nullable [] description;

    private LambdaShape(Method method, String[] lines) {
        this.method = method;
        this.lines = lines;
        method.setAccessible(true);
    }

    /** The sender's shape. A lambda of a closed package, as the JDK's comparators are, is left to the serializer. */
    static @Nullable ClassShape create(Class<?> type) {
        if (!type.isSynthetic() || !Serializable.class.isAssignableFrom(type) || !isOpen(type)) {
            return null;
        }
        try {
            return new LambdaShape(type.getDeclaredMethod("writeReplace"), new String[0]);
        } catch (NoSuchMethodException e) {
            return null;
        }
    }

    /** The receiver's shape. */
    static ClassShape described(Class<?> capturing, String[] lines) {
        if (lines.length != LINES) {
            throw CodecException.malformed();
        }
        if (!isOpen(capturing)) {
            throw CodecException.closed(capturing);
        }
        try {
            return new LambdaShape(capturing.getDeclaredMethod("$deserializeLambda$", SerializedLambda.class), lines);
        } catch (NoSuchMethodException e) {
            throw CodecException.otherVersion(lines[0], e);
        }
    }

    @Override
    byte[] description(Object instance) throws ReflectiveOperationException {
        byte[] known = description;
        if (known == null) {
            SerializedLambda lambda = (SerializedLambda) method.invoke(instance);
            known = describe(
                    String.join(
                            "\n",
                            lambda.getCapturingClass().replace('/', '.'),
                            lambda.getFunctionalInterfaceClass(),
                            lambda.getFunctionalInterfaceMethodName(),
                            lambda.getFunctionalInterfaceMethodSignature(),
                            Integer.toString(lambda.getImplMethodKind()),
                            lambda.getImplClass(),
                            lambda.getImplMethodName(),
                            lambda.getImplMethodSignature(),
                            lambda.getInstantiatedMethodType()),
                    "");
            description = known;
        }
        return known;
    }

    @Override
    void write(Object value, ValueWriter out) throws IOException, ReflectiveOperationException {
        SerializedLambda lambda = (SerializedLambda) method.invoke(value);
        int number = out.open(value);
        out.sink.writeCount(lambda.getCapturedArgCount());
        for (int i = 0; i < lambda.getCapturedArgCount(); i++) {
            try {
                out.write(lambda.getCapturedArg(i));
            } catch (CodecException e) {
                boolean self = i == 0 && lambda.getImplMethodKind() != MethodHandleInfo.REF_invokeStatic;
                throw self ? e.atThis() : e.at(".captured[" + i + "]");
            }
        }
        out.close(value, number);
    }

    @Override
    Object read(ValueReader in) throws IOException, ReflectiveOperationException {
        int number = in.open();
        @Nullable Object[] captured = new Object[in.source.readLength()];
        for (int i = 0; i < captured.length; i++) {
            captured[i] = in.read();
        }
        SerializedLambda lambda = new SerializedLambda(
                method.getDeclaringClass(),
                lines[1],
                lines[2],
                lines[3],
                Integer.parseInt(lines[4]),
                lines[5],
                lines[6],
                lines[7],
                lines[8],
                captured);
        try {
            return in.close(method.invoke(null, lambda), number);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof IllegalArgumentException unknown) {
                throw CodecException.otherVersion(lines[0], unknown);
            }
            throw e;
        }
    }
}
