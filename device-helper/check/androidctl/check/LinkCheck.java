package androidctl.check;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jf.dexlib2.DexFileFactory;
import org.jf.dexlib2.Opcodes;
import org.jf.dexlib2.iface.ClassDef;
import org.jf.dexlib2.iface.DexFile;
import org.jf.dexlib2.iface.Method;
import org.jf.dexlib2.iface.instruction.Instruction;
import org.jf.dexlib2.iface.instruction.ReferenceInstruction;
import org.jf.dexlib2.iface.reference.FieldReference;
import org.jf.dexlib2.iface.reference.MethodReference;
import org.jf.dexlib2.iface.reference.Reference;
import org.jf.dexlib2.iface.reference.StringReference;
import org.jf.dexlib2.iface.reference.TypeReference;

/** Checks that whatever the dex can reach at an API level exists there. Arguments: DEX JAVA_API LEVEL=JAR... */
public final class LinkCheck {
    private static final String REFLECTOR = "Landroidctl/helper/system/Hidden;";

    private final Classes classes;
    private final Set<String> faults = new TreeSet<>();
    private final Set<String> checked = new HashSet<>();

    private LinkCheck(Classes classes) {
        this.classes = classes;
    }

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        DexFile dex = DexFileFactory.loadDexFile(new File(arguments[0]), Opcodes.forApi(26));
        List<String> faults = new ArrayList<>();
        for (String framework : List.of(arguments).subList(2, arguments.length)) {
            String[] parts = framework.split("=", 2);
            int level = Integer.parseInt(parts[0]);
            try (Classes classes = new Classes(dex, new File(arguments[1]), new File(parts[1]))) {
                LinkCheck guarded = new LinkCheck(classes).run(dex, level);
                guarded.faults.forEach(fault -> faults.add("API " + level + ": " + fault));
                System.out.println("API " + level + ": " + guarded.checked.size() + " names of the platform checked");
                // The check checks itself: what is meant for the newest Android must not link on the oldest.
                if (level == 26 && new LinkCheck(classes).run(dex, 36).faults.isEmpty()) {
                    faults.add("the check finds nothing wrong with API 36's code on API 26");
                }
            }
        }
        faults.forEach(System.err::println);
        System.exit(faults.isEmpty() ? 0 : 1);
    }

    private LinkCheck run(DexFile dex, int level) {
        for (ClassDef type : dex.getClasses()) {
            checkType(type.getType(), type.getSuperclass());
            type.getInterfaces().forEach(parent -> checkType(type.getType(), parent));
            for (Method method : type.getMethods()) {
                if (method.getImplementation() != null) {
                    Reach reach = new Reach(method.getImplementation(), level);
                    reach.instructions.forEach(instruction -> checkInstruction(method, instruction));
                    reach.caught.forEach(caught -> checkType(method.toString(), caught));
                }
            }
        }
        return this;
    }

    private void checkInstruction(Method method, Instruction instruction) {
        String place = method.getDefiningClass() + method.getName();
        if (instruction.getOpcode().name.matches("invoke-(custom|polymorphic).*")) {
            faults.add(place + " has a lambda, which dx lets through and ART does not link");
            return;
        }
        Reference reference = instruction instanceof ReferenceInstruction refers ? refers.getReference() : null;
        if (reference instanceof TypeReference type) {
            checkType(place, type.getType());
        } else if (reference instanceof FieldReference field) {
            checkMember(place, field.getDefiningClass(), field.getName() + "#" + field.getType());
        } else if (reference instanceof MethodReference callee) {
            checkMember(place, callee.getDefiningClass(), Classes.signature(callee));
            boolean looksUp = callee.getDefiningClass().equals("Ljava/lang/Class;")
                    && callee.getName().matches("forName|get(Declared)?(Field|Method|Constructor)s?");
            if (looksUp && !method.getDefiningClass().equals(REFLECTOR)) {
                faults.add(place + " reflects, which only Hidden may");
            }
        } else if (reference instanceof StringReference text && text.getString().matches("[\\w.$]+#.+")) {
            checkReflected(place, text.getString());
        }
    }

    private void checkType(String place, String type) {
        String element = type.replaceAll("^\\[+", "");
        require(element.length() == 1 || classes.isAccessible(element), place, element);
    }

    private void checkMember(String place, String owner, String member) {
        checkType(place, owner);
        require(
                classes.hasAccessible(owner.startsWith("[") ? "Ljava/lang/Object;" : owner, member),
                place,
                owner + member);
    }

    private void checkReflected(String place, String name) {
        String[] parts = name.split("[#()]", -1);
        String parameter = parts.length < 3 || parts[2].isEmpty() ? "" : descriptor(parts[2]);
        String start = parts[1] + (parts.length < 3 ? "#" : "(" + parameter + ")");
        require(classes.declares(descriptor(parts[0]), start), place, name);
    }

    private static String descriptor(String className) {
        return "L" + className.replace('.', '/') + ";";
    }

    private void require(boolean exists, String place, String name) {
        if (!name.startsWith("Landroidctl/")) {
            checked.add(name);
        }
        if (!exists) {
            faults.add(place + " needs " + name);
        }
    }
}
