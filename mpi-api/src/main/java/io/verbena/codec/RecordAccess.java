package io.verbena.codec;

import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Float;
import static java.lang.constant.ConstantDescs.CD_MethodHandles;
import static java.lang.constant.ConstantDescs.CD_MethodHandles_Lookup;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import io.verbena.platform.jit.Hot;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Generates the class that reads a record's fields and calls its constructor. Reflection would generate a dozen classes for
 * the same, which takes a fresh JVM many times longer, and would stay slower.
 *
 * <p>Components are passed in <i>slots</i>: an array with one element for each component and a {@code long[]} as its last. A
 * primitive has its bits at its index in that, and any other component is at its index in the slots. The class implements only
 * interfaces of the JDK, which the record's module can see: as a {@link BiConsumer} it fills slots from a record, and as a
 * {@link Function} it makes a record from slots.
 */
@Hot(onFirstUse = true)
final class RecordAccess implements Consumer<ClassBuilder> {
    private static final ClassDesc SLOTS = CD_Object.arrayType();
    private static final ClassDesc BITS = CD_long.arrayType();

    /** The local variables of both methods, after their parameters. */
    private static final int SLOTS_LOCAL = 3;

    private static final int BITS_LOCAL = 4;

    private static final AtomicInteger KEYS_MADE = new AtomicInteger();

    private final ClassDesc record;
    private final RecordComponent[] components;
    private final ClassDesc[] types;

    private RecordAccess(Class<?> type, RecordComponent[] components) {
        record = describe(type);
        this.components = components;
        types = new ClassDesc[components.length];
        for (int i = 0; i < types.length; i++) {
            types[i] = describe(components[i].getType());
        }
    }

    /** Returns an instance of the generated class. The record's package must be open to this module. */
    static Object create(Class<?> type, RecordComponent[] components) throws ReflectiveOperationException {
        byte[] code =
                ClassFile.of().build(ClassDesc.of(type.getName() + "$$Access"), new RecordAccess(type, components));
        Class<?> generated = lookupIn(type)
                .defineHiddenClass(code, true, Lookup.ClassOption.NESTMATE)
                .lookupClass();
        Constructor<?> constructor = generated.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    /**
     * Only a record's own module may add to its nest, and a source file or another class loader makes another module. An open
     * package takes a new class from anyone, so such a class, the key, supplies the lookup.
     */
    private static Lookup lookupIn(Class<?> type) throws ReflectiveOperationException {
        RecordAccess.class.getModule().addReads(type.getModule());
        Lookup lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
        if (lookup.hasFullPrivilegeAccess()) {
            return lookup;
        }
        MethodTypeDesc signature = MethodTypeDesc.of(CD_MethodHandles_Lookup);
        byte[] key = ClassFile.of()
                .build(
                        ClassDesc.of(type.getName() + "$$Key" + KEYS_MADE.incrementAndGet()),
                        builder -> builder.withFlags(ClassFile.ACC_FINAL | ClassFile.ACC_SYNTHETIC)
                                .withMethodBody(
                                        "lookup",
                                        signature,
                                        ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC,
                                        code -> code.invokestatic(CD_MethodHandles, "lookup", signature)
                                                .areturn()));
        Method method = lookup.defineClass(key).getDeclaredMethod("lookup");
        method.setAccessible(true);
        return MethodHandles.privateLookupIn(type, (Lookup) method.invoke(null));
    }

    private static ClassDesc describe(Class<?> type) {
        return ClassDesc.ofDescriptor(type.descriptorString());
    }

    @Override
    public void accept(ClassBuilder builder) {
        builder.withFlags(ClassFile.ACC_FINAL | ClassFile.ACC_SYNTHETIC)
                .withInterfaceSymbols(describe(BiConsumer.class), describe(Function.class))
                .withMethodBody(INIT_NAME, MTD_void, 0, new Body(Body.CONSTRUCTOR))
                .withMethodBody(
                        "accept",
                        MethodTypeDesc.of(CD_void, CD_Object, CD_Object),
                        ClassFile.ACC_PUBLIC,
                        new Body(Body.TAKE))
                .withMethodBody(
                        "apply", MethodTypeDesc.of(CD_Object, CD_Object), ClassFile.ACC_PUBLIC, new Body(Body.MAKE));
    }

    /** Stands for three lambdas, each of which would be one more class to generate. */
    @Hot(onFirstUse = true)
    private final class Body implements Consumer<CodeBuilder> {
        static final int CONSTRUCTOR = 0;
        static final int TAKE = 1;
        static final int MAKE = 2;

        private final int method;

        Body(int method) {
            this.method = method;
        }

        @Override
        public void accept(CodeBuilder code) {
            switch (method) {
                case TAKE -> take(code);
                case MAKE -> make(code);
                default ->
                    code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_();
            }
        }
    }

    private void loadSlots(CodeBuilder code, int parameter) {
        code.aload(parameter).checkcast(SLOTS).astore(SLOTS_LOCAL);
        code.aload(SLOTS_LOCAL)
                .loadConstant(types.length)
                .aaload()
                .checkcast(BITS)
                .astore(BITS_LOCAL);
    }

    private void take(CodeBuilder code) {
        loadSlots(code, 2);
        for (int i = 0; i < types.length; i++) {
            int tag = ValueTag.ofPrimitive(components[i].getType());
            code.aload(tag == ValueTag.NONE ? SLOTS_LOCAL : BITS_LOCAL).loadConstant(i);
            code.aload(1).checkcast(record).getfield(record, components[i].getName(), types[i]);
            switch (tag) {
                case ValueTag.NONE -> code.aastore();
                case ValueTag.LONG -> code.lastore();
                case ValueTag.DOUBLE ->
                    code.invokestatic(CD_Double, "doubleToRawLongBits", MethodTypeDesc.of(CD_long, CD_double))
                            .lastore();
                case ValueTag.FLOAT ->
                    code.invokestatic(CD_Float, "floatToRawIntBits", MethodTypeDesc.of(CD_int, CD_float))
                            .i2l()
                            .lastore();
                default -> code.i2l().lastore();
            }
        }
        code.return_();
    }

    private void make(CodeBuilder code) {
        loadSlots(code, 1);
        code.new_(record).dup();
        for (int i = 0; i < types.length; i++) {
            int tag = ValueTag.ofPrimitive(components[i].getType());
            code.aload(tag == ValueTag.NONE ? SLOTS_LOCAL : BITS_LOCAL).loadConstant(i);
            switch (tag) {
                case ValueTag.NONE -> code.aaload().checkcast(types[i]);
                case ValueTag.LONG -> code.laload();
                case ValueTag.DOUBLE ->
                    code.laload().invokestatic(CD_Double, "longBitsToDouble", MethodTypeDesc.of(CD_double, CD_long));
                case ValueTag.FLOAT ->
                    code.laload().l2i().invokestatic(CD_Float, "intBitsToFloat", MethodTypeDesc.of(CD_float, CD_int));
                case ValueTag.BOOLEAN -> code.laload().l2i().iconst_1().iand();
                case ValueTag.CHAR -> code.laload().l2i().i2c();
                default -> code.laload().l2i();
            }
        }
        code.invokespecial(record, INIT_NAME, MethodTypeDesc.of(CD_void, types)).areturn();
    }
}
