package io.verbena.runtime.diagnosis;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where control can go in one method, by its class file. Positions are those of its bytecode. */
final class ControlFlow {
    private final CodeAttribute code;
    private final Map<Integer, Instruction> instructions = new HashMap<>();

    /** What can run when nothing is thrown. */
    private final Set<Integer> ordinary;

    private ControlFlow(CodeAttribute code) {
        this.code = code;
        int position = 0;
        for (CodeElement element : code) {
            if (element instanceof Instruction instruction) {
                instructions.put(position, instruction);
                position += instruction.sizeInBytes();
            }
        }
        ordinary = reach(List.of(0), false);
    }

    /** Null if the frame's code cannot be read, or is not what runs, as after an agent has changed it. */
    static @Nullable ControlFlow of(StackWalker.StackFrame frame) {
        Class<?> type = frame.getDeclaringClass();
        try (InputStream in = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            if (in == null) {
                return null;
            }
            for (MethodModel method : ClassFile.of().parse(in.readAllBytes()).methods()) {
                if (method.methodName().equalsString(frame.getMethodName())
                        && method.methodType().equalsString(frame.getDescriptor())
                        && method.code().orElse(null) instanceof CodeAttribute code) {
                    ControlFlow flow = new ControlFlow(code);
                    return flow.instructions.get(frame.getByteCodeIndex()) instanceof InvokeInstruction ? flow : null;
                }
            }
            return null;
        } catch (IOException | IllegalArgumentException unreadable) {
            return null;
        }
    }

    /** Whether only an exception leads to this position, and only a throw leads on from it. */
    boolean leadsToRethrow(int position) {
        return !ordinary.contains(position) && !recovers(reach(List.of(position), false));
    }

    /** Whether the method may get over an exception that is thrown at this position, or by what follows it in a handler. */
    boolean mayCatchAt(int position) {
        return recovers(reach(leadsToRethrow(position) ? List.of(position) : handlersOf(position), true));
    }

    private boolean recovers(Set<Integer> positions) {
        return positions.stream()
                .anyMatch(position -> ordinary.contains(position)
                        || instructions.get(position) instanceof ReturnInstruction
                        || (instructions.get(position) instanceof InvokeInstruction call
                                && (call.name().equalsString("exit")
                                        || call.name().equalsString("halt"))));
    }

    private Set<Integer> reach(List<Integer> starts, boolean followThrows) {
        Set<Integer> reached = new HashSet<>();
        Queue<Integer> open = new ArrayDeque<>(starts);
        for (Integer position = open.poll(); position != null; position = open.poll()) {
            if (instructions.containsKey(position) && reached.add(position)) {
                open.addAll(successors(position, followThrows));
            }
        }
        return reached;
    }

    private List<Integer> successors(int position, boolean followThrows) {
        Instruction instruction = Objects.requireNonNull(instructions.get(position));
        int following = position + instruction.sizeInBytes();
        List<Integer> next = new ArrayList<>();
        switch (instruction) {
            case ReturnInstruction _ -> {}
            case ThrowInstruction _ -> next.addAll(followThrows ? handlersOf(position) : List.of());
            case BranchInstruction branch -> {
                next.add(code.labelToBci(branch.target()));
                if (branch.opcode() != Opcode.GOTO && branch.opcode() != Opcode.GOTO_W) {
                    next.add(following);
                }
            }
            case TableSwitchInstruction table -> {
                next.add(code.labelToBci(table.defaultTarget()));
                table.cases().forEach(entry -> next.add(code.labelToBci(entry.target())));
            }
            case LookupSwitchInstruction lookup -> {
                next.add(code.labelToBci(lookup.defaultTarget()));
                lookup.cases().forEach(entry -> next.add(code.labelToBci(entry.target())));
            }
            default -> next.add(following);
        }
        return next;
    }

    /** The exception's class is not known, so any of them may be the one. */
    private List<Integer> handlersOf(int position) {
        return code.exceptionHandlers().stream()
                .filter(handler ->
                        code.labelToBci(handler.tryStart()) <= position && position < code.labelToBci(handler.tryEnd()))
                .map(handler -> code.labelToBci(handler.handler()))
                .toList();
    }
}
