package androidctl.check;

import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.codehaus.mojo.animal_sniffer.Clazz;
import org.jf.dexlib2.iface.ClassDef;
import org.jf.dexlib2.iface.DexFile;
import org.jf.dexlib2.iface.reference.MethodReference;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** The classes that the helper can see: its own, the framework's at one level, and the `java.*` of API 26. */
final class Classes implements Closeable {
    /** Members are written `name(parameters)result` or `name#type`, each with whether the helper may use it. */
    private record Type(boolean isAccessible, List<String> parents, Map<String, Boolean> members) {}

    private final Map<String, Type> types = new HashMap<>();
    private final ZipFile framework;

    Classes(DexFile dex, File javaApi, File frameworkJar) throws IOException, ClassNotFoundException {
        framework = new ZipFile(frameworkJar);
        for (ClassDef own : dex.getClasses()) {
            Type type = add(own.getType(), true, own.getSuperclass(), own.getInterfaces());
            own.getMethods().forEach(method -> type.members.put(signature(method), true));
            own.getFields().forEach(field -> type.members.put(field.getName() + "#" + field.getType(), true));
        }
        try (ObjectInputStream in = new ObjectInputStream(new GZIPInputStream(new FileInputStream(javaApi)))) {
            while (in.readObject() instanceof Clazz listed) {
                if (listed.getName().startsWith("java/")) {
                    Type type = addByNames(
                            listed.getName(), true, listed.getSuperClass(), List.of(listed.getSuperInterfaces()));
                    listed.getSignatures().forEach(member -> type.members.put(member, true));
                }
            }
        }
    }

    static String signature(MethodReference method) {
        return method.getName() + "(" + String.join("", method.getParameterTypes()) + ")" + method.getReturnType();
    }

    boolean isAccessible(String name) {
        Type type = find(name);
        return type != null && type.isAccessible;
    }

    boolean hasAccessible(String owner, String member) {
        Type type = find(owner);
        if (type == null || type.members.containsKey(member) || member.startsWith("<init>")) {
            return type != null && type.members.getOrDefault(member, false);
        }
        return type.parents.stream().anyMatch(parent -> hasAccessible(parent, member));
    }

    /** Reflection finds private members, but not inherited ones. */
    boolean declares(String owner, String start) {
        Type type = find(owner);
        return type != null && type.members.keySet().stream().anyMatch(member -> member.startsWith(start));
    }

    private Type find(String name) {
        ZipEntry entry = framework.getEntry(name.substring(1, name.length() - 1) + ".class");
        if (types.containsKey(name) || entry == null) {
            return types.get(name);
        }
        ClassNode node = new ClassNode();
        try (InputStream in = framework.getInputStream(entry)) {
            new ClassReader(in).accept(node, ClassReader.SKIP_CODE);
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
        Type type = addByNames(node.name, isOpen(node.access), node.superName, node.interfaces);
        node.methods.forEach(method -> type.members.put(method.name + method.desc, isOpen(method.access)));
        node.fields.forEach(field -> type.members.put(field.name + "#" + field.desc, isOpen(field.access)));
        return type;
    }

    private static boolean isOpen(int access) {
        return (access & Opcodes.ACC_PUBLIC) != 0;
    }

    private Type addByNames(String name, boolean isAccessible, String parent, Collection<String> interfaces) {
        List<String> others = interfaces.stream().map(each -> "L" + each + ";").toList();
        return add("L" + name + ";", isAccessible, "L" + parent + ";", others);
    }

    private Type add(String name, boolean isAccessible, String parent, Collection<String> interfaces) {
        Type type = new Type(isAccessible, new ArrayList<>(interfaces), new HashMap<>());
        type.parents.add(parent);
        types.put(name, type);
        return type;
    }

    @Override
    public void close() throws IOException {
        framework.close();
    }
}
