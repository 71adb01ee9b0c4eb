package androidctl.desktop.plumbing;

import com.google.common.base.Defaults;
import com.google.common.base.Throwables;
import com.google.common.primitives.Primitives;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Calls Android's internal methods, whose parameters differ from one API level to the next. */
public final class Reflect {
    private static final Map<String, Method> FOUND = new ConcurrentHashMap<>();

    private Reflect() {}

    /**
     * Calls the longest method of that name, on an object or on a class. Each parameter gets the first unused value
     * that fits it, or else zero, false or null.
     */
    public static Object call(Object target, String name, Object... offered) {
        Class<?> owner = target instanceof Class<?> given ? given : target.getClass();
        Method method = FOUND.computeIfAbsent(owner.getName() + "#" + name, key -> find(owner, name));
        List<Object> unused = new ArrayList<>(Arrays.asList(offered));
        Object[] arguments = Stream.of(method.getParameterTypes())
                .map(type -> take(unused, type))
                .toArray();
        return invoke(method, target, arguments);
    }

    static Object invoke(Method method, Object target, Object... arguments) {
        try {
            method.setAccessible(true);
            return method.invoke(target, arguments);
        } catch (InvocationTargetException wrapper) {
            Throwables.throwIfUnchecked(wrapper.getCause());
            throw new IllegalStateException(wrapper.getCause());
        } catch (IllegalAccessException denied) {
            throw new IllegalStateException(denied);
        }
    }

    private static Method find(Class<?> owner, String name) {
        if (owner == null) {
            throw new NoSuchMethodError(name);
        }
        return Stream.of(owner.getDeclaredMethods())
                .filter(method -> method.getName().equals(name))
                .max(Comparator.comparing(Method::getParameterCount))
                .orElseGet(() -> find(owner.getSuperclass(), name));
    }

    private static Object take(List<Object> unused, Class<?> type) {
        for (int at = 0; at < unused.size(); at++) {
            if (Primitives.wrap(type).isInstance(unused.get(at))) {
                return unused.remove(at);
            }
        }
        return Defaults.defaultValue(type);
    }
}
