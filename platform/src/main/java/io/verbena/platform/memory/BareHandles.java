package io.verbena.platform.memory;

import io.verbena.platform.abi.Architecture;
import io.verbena.platform.jit.Hot;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import jdk.internal.access.SharedSecrets;
import jdk.internal.foreign.SystemLookup;
import jdk.internal.foreign.abi.ABIDescriptor;
import jdk.internal.foreign.abi.NativeEntryPoint;
import jdk.internal.foreign.abi.VMStorage;

/**
 * The handles that lie at the bottom of the JDK's downcalls. A {@link java.lang.foreign.Linker} generates a class and
 * several adapters on top of one, which takes tens of milliseconds and makes each interpreted call ten times as long.
 */
@Hot
final class BareHandles {
    /** A mistake here would not be an exception but a crash, so only the JDK and processor that were tested qualify. */
    static final boolean AVAILABLE = RawMemory.INTERNAL
            && Runtime.version().feature() == 25
            && Architecture.CURRENT.name().equals("x86_64")
            && ABIDescriptor.class.getModule().isExported("jdk.internal.foreign.abi", BareHandles.class.getModule());

    private static final int CAPTURE_ERRNO = 1 << 2;

    private BareHandles() {}

    /**
     * Links a call that returns a word. Its parameters are the function's address; with {@code errno}, the place for
     * that; and then the function's own. An {@code Object} and the {@code long} after it are one pointer, into that array.
     *
     * @param leaf whether the function neither blocks nor calls back, so that the thread need not leave Java's state
     */
    static MethodHandle link(MethodType type, boolean leaf, boolean errno) {
        try {
            ABIDescriptor abi = (ABIDescriptor)
                    RawMemory.reference(Class.forName("jdk.internal.foreign.abi.x64.sysv.CallArranger"), "CSysV", null);
            VMStorage[] arguments = new VMStorage[type.parameterCount()];
            int next = 0;
            arguments[next++] = (VMStorage) RawMemory.reference(ABIDescriptor.class, "targetAddrStorage", abi);
            if (errno) {
                arguments[next] = (VMStorage) RawMemory.reference(ABIDescriptor.class, "capturedStateStorage", abi);
                next += leaf ? 2 : 1;
            }
            for (int register = 0; next < arguments.length; next += type.parameterType(next) == Object.class ? 2 : 1) {
                arguments[next] = abi.inputStorage[0][register++];
            }
            VMStorage[] result = {abi.outputStorage[0][0]};
            return SharedSecrets.getJavaLangInvokeAccess()
                    .nativeMethodHandle(NativeEntryPoint.make(
                            abi, arguments, result, type, false, errno ? CAPTURE_ERRNO : 0, !leaf, leaf));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JDK's native calls are not laid out as those of OpenJDK 25", e);
        }
    }

    /** The linker's default lookup, without the cost of starting the linker. */
    static SymbolLookup libc() {
        return SystemLookup.getInstance();
    }
}
