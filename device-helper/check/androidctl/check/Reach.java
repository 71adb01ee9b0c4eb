package androidctl.check;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jf.dexlib2.Opcode;
import org.jf.dexlib2.iface.ExceptionHandler;
import org.jf.dexlib2.iface.MethodImplementation;
import org.jf.dexlib2.iface.TryBlock;
import org.jf.dexlib2.iface.instruction.Instruction;
import org.jf.dexlib2.iface.instruction.NarrowLiteralInstruction;
import org.jf.dexlib2.iface.instruction.OffsetInstruction;
import org.jf.dexlib2.iface.instruction.OneRegisterInstruction;
import org.jf.dexlib2.iface.instruction.ReferenceInstruction;
import org.jf.dexlib2.iface.instruction.SwitchPayload;
import org.jf.dexlib2.iface.instruction.TwoRegisterInstruction;

/** The instructions of a method that can run at one API level. A guard counts only within its own method. */
final class Reach {
    private static final String LEVEL_FIELD = "Landroid/os/Build$VERSION;->SDK_INT:I";

    final Set<Instruction> instructions = new LinkedHashSet<>();
    final Set<String> caught = new HashSet<>();

    /** A place in the code, with the registers that are known to hold a constant or the level. */
    private record State(int address, Map<Integer, Integer> known) {}

    private final Map<Integer, Instruction> code = new HashMap<>();
    private final int level;

    Reach(MethodImplementation method, int level) {
        this.level = level;
        int end = 0;
        for (Instruction instruction : method.getInstructions()) {
            code.put(end, instruction);
            end += instruction.getCodeUnits();
        }
        Set<State> seen = new HashSet<>();
        Deque<State> open = new ArrayDeque<>(List.of(new State(0, Map.of())));
        while (!open.isEmpty()) {
            State state = open.pop();
            if (seen.add(state)) {
                instructions.add(code.get(state.address));
                open.addAll(following(state));
                open.addAll(handlers(method, state.address));
            }
        }
    }

    private List<State> handlers(MethodImplementation method, int address) {
        List<State> states = new ArrayList<>();
        for (TryBlock<? extends ExceptionHandler> block : method.getTryBlocks()) {
            int offset = address - block.getStartCodeAddress();
            for (ExceptionHandler handler : block.getExceptionHandlers()) {
                if (offset >= 0 && offset < block.getCodeUnitCount()) {
                    states.add(new State(handler.getHandlerCodeAddress(), Map.of()));
                    caught.add(handler.getExceptionType() == null ? "I" : handler.getExceptionType());
                }
            }
        }
        return states;
    }

    private List<State> following(State state) {
        Instruction instruction = code.get(state.address);
        Opcode opcode = instruction.getOpcode();
        Map<Integer, Integer> known = after(instruction, state.known);
        Boolean jumps = verdict(instruction, known);
        List<State> states = new ArrayList<>();
        if (opcode.canContinue() && !Boolean.TRUE.equals(jumps)) {
            states.add(new State(state.address + instruction.getCodeUnits(), known));
        }
        if (instruction instanceof OffsetInstruction jump && opcode != Opcode.FILL_ARRAY_DATA) {
            int target = state.address + jump.getCodeOffset();
            if (code.get(target) instanceof SwitchPayload cases) {
                cases.getSwitchElements()
                        .forEach(each -> states.add(new State(state.address + each.getOffset(), known)));
            } else if (!Boolean.FALSE.equals(jumps)) {
                states.add(new State(target, known));
            }
        }
        return states;
    }

    private Map<Integer, Integer> after(Instruction instruction, Map<Integer, Integer> before) {
        Opcode opcode = instruction.getOpcode();
        if (!opcode.setsRegister()) {
            return before;
        }
        Map<Integer, Integer> known = new HashMap<>(before);
        int register = ((OneRegisterInstruction) instruction).getRegisterA();
        known.remove(register);
        if (opcode.setsWideRegister()) {
            known.remove(register + 1);
        } else if (opcode == Opcode.CONST_16 && instruction instanceof NarrowLiteralInstruction constant) {
            known.put(register, constant.getNarrowLiteral());
        } else if (instruction instanceof ReferenceInstruction read
                && read.getReference().toString().equals(LEVEL_FIELD)) {
            known.put(register, level);
        }
        return known;
    }

    /** Whether a comparison jumps, or null if that cannot be known. */
    private static Boolean verdict(Instruction instruction, Map<Integer, Integer> known) {
        if (!(instruction instanceof TwoRegisterInstruction pair)
                || !known.containsKey(pair.getRegisterA())
                || !known.containsKey(pair.getRegisterB())) {
            return null;
        }
        int order = known.get(pair.getRegisterA()).compareTo(known.get(pair.getRegisterB()));
        return switch (instruction.getOpcode().name) {
            case "if-eq" -> order == 0;
            case "if-ne" -> order != 0;
            case "if-lt" -> order < 0;
            case "if-le" -> order <= 0;
            case "if-gt" -> order > 0;
            case "if-ge" -> order >= 0;
            default -> null;
        };
    }
}
