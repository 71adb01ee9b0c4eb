package androidctl.desktop.plumbing;

import android.os.IInterface;
import com.google.common.base.Defaults;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.robolectric.shadows.ShadowServiceManager;

/**
 * Implements Android's large interfaces with the few methods that matter.
 *
 * <p>A call goes to the method of the same name that takes a {@link Call}, in an object of ours. Any other returns
 * zero, false or null.
 */
public final class Fakes {
    private Fakes() {}

    public static <T extends IInterface> void addService(String name, Class<T> kind, Object ours) {
        ShadowServiceManager.addBinderService(name, kind, of(kind, ours));
    }

    /** `kind` is an interface or an abstract class. */
    public static <T> T of(Class<T> kind, Object ours) {
        Map<String, Method> methods = Stream.of(ours.getClass().getDeclaredMethods())
                .filter(method -> method.getParameterCount() == 1 && method.getParameterTypes()[0] == Call.class)
                .collect(Collectors.toMap(Method::getName, method -> method));
        InvocationHandler handler = (proxy, method, arguments) -> {
            Method own = methods.get(method.getName());
            Object result = method.getDeclaringClass() == Object.class
                    ? method.invoke(ours, arguments)
                    : own == null ? null : Reflect.invoke(own, ours, new Call(method.getParameterTypes(), arguments));
            return result == null ? Defaults.defaultValue(method.getReturnType()) : result;
        };
        try {
            return kind.cast(
                    kind.isInterface()
                            ? Proxy.newProxyInstance(kind.getClassLoader(), new Class<?>[] {kind}, handler)
                            : subclass(kind, handler));
        } catch (ReflectiveOperationException cause) {
            throw new IllegalStateException(cause);
        }
    }

    /** What `Proxy` does for an interface. */
    private static Object subclass(Class<?> parent, InvocationHandler handler) throws ReflectiveOperationException {
        Method[] methods = Stream.of(parent.getMethods())
                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                .toArray(Method[]::new);
        Type self = Type.getObjectType(Type.getInternalName(Fakes.class) + parent.getSimpleName());
        Type handlerType = Type.getType(InvocationHandler.class);
        Type methodsType = Type.getType(Method[].class);
        ClassWriter out = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        out.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, self.getInternalName(), null, Type.getInternalName(parent), null);
        out.visitField(Opcodes.ACC_STATIC, "handler", handlerType.getDescriptor(), null, null);
        out.visitField(Opcodes.ACC_STATIC, "methods", methodsType.getDescriptor(), null, null);

        var constructor = org.objectweb.asm.commons.Method.getMethod("void <init>()");
        GeneratorAdapter code = new GeneratorAdapter(Opcodes.ACC_PUBLIC, constructor, null, null, out);
        code.loadThis();
        code.invokeConstructor(Type.getType(parent), constructor);
        code.returnValue();
        code.endMethod();

        var invoke = org.objectweb.asm.commons.Method.getMethod(
                InvocationHandler.class.getMethod("invoke", Object.class, Method.class, Object[].class));
        for (int at = 0; at < methods.length; at++) {
            var signature = org.objectweb.asm.commons.Method.getMethod(methods[at]);
            code = new GeneratorAdapter(Opcodes.ACC_PUBLIC, signature, null, null, out);
            code.getStatic(self, "handler", handlerType);
            code.loadThis();
            code.getStatic(self, "methods", methodsType);
            code.push(at);
            code.arrayLoad(Type.getType(Method.class));
            code.loadArgArray();
            code.invokeInterface(handlerType, invoke);
            code.unbox(signature.getReturnType());
            code.returnValue();
            code.endMethod();
        }
        Class<?> made = MethodHandles.lookup().defineClass(out.toByteArray());
        made.getDeclaredField("handler").set(null, handler);
        made.getDeclaredField("methods").set(null, methods);
        return made.getConstructor().newInstance();
    }
}
