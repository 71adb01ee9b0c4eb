package androidctl.helper.system;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/**
 * The only reflection, for members that are private or that the newest Android lacks.
 *
 * <p>A member is named by one constant, such as `android.app.Thing#run(java.lang.String)`, which the link check finds in the dex.
 */
final class Hidden {
    private Hidden() {}

    static Object create(String constructor, Object... arguments) {
        try {
            Constructor<?> found = owner(constructor).getDeclaredConstructor(parameters(constructor));
            found.setAccessible(true);
            return found.newInstance(arguments);
        } catch (ReflectiveOperationException cause) {
            throw failure(constructor, cause);
        }
    }

    static Object call(String method, Object target, Object... arguments) {
        try {
            return call(owner(method).getDeclaredMethod(name(method), parameters(method)), target, arguments);
        } catch (ReflectiveOperationException cause) {
            throw failure(method, cause);
        }
    }

    static Object call(Method method, Object target, Object[] arguments) {
        try {
            method.setAccessible(true);
            return method.invoke(target, arguments);
        } catch (ReflectiveOperationException cause) {
            throw failure(method.getName(), cause);
        }
    }

    static Object get(String field, Object target) {
        try {
            return field(field).get(target);
        } catch (ReflectiveOperationException cause) {
            throw failure(field, cause);
        }
    }

    static void set(String field, Object target, Object value) {
        try {
            field(field).set(target, value);
        } catch (ReflectiveOperationException cause) {
            throw failure(field, cause);
        }
    }

    /** For a class that is in no published Android, and so may not have the field. */
    static void setOfVendor(Object target, String name, Object value) {
        try {
            Field found = target.getClass().getDeclaredField(name);
            found.setAccessible(true);
            found.set(target, value);
        } catch (ReflectiveOperationException anotherBuild) {
            // It then works as it is, or says why not.
        }
    }

    private static Field field(String field) throws ReflectiveOperationException {
        Field found = owner(field).getDeclaredField(name(field));
        found.setAccessible(true);
        return found;
    }

    private static Class<?> owner(String member) throws ClassNotFoundException {
        return Class.forName(member.substring(0, member.indexOf('#')));
    }

    private static String name(String member) {
        return member.split("[#(]")[1];
    }

    private static Class<?>[] parameters(String member) throws ClassNotFoundException {
        String only = member.substring(member.indexOf('(') + 1, member.length() - 1);
        return only.isEmpty() ? new Class<?>[0] : new Class<?>[] {Class.forName(only)};
    }

    private static RuntimeException failure(String member, ReflectiveOperationException cause) {
        if (!(cause instanceof InvocationTargetException)) {
            throw new IncompatibleClassChangeError(member + ": " + cause);
        }
        Throwable thrown = cause.getCause();
        return thrown instanceof RuntimeException ? (RuntimeException) thrown : new IllegalStateException(thrown);
    }
}
