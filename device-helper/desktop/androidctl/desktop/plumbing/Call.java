package androidctl.desktop.plumbing;

import com.google.common.primitives.Primitives;
import java.util.List;
import java.util.stream.IntStream;

/** The arguments of a call to a fake service, found by their declared types because their places vary by API level. */
public record Call(Class<?>[] types, Object[] arguments) {
    public <T> List<T> all(Class<T> type) {
        return IntStream.range(0, types.length)
                .filter(at -> type.isAssignableFrom(types[at]))
                .mapToObj(at -> Primitives.wrap(type).cast(arguments[at]))
                .toList();
    }

    /** Null if there is none. */
    public <T> T first(Class<T> type) {
        List<T> found = all(type);
        return found.isEmpty() ? null : found.get(0);
    }

    public int number(int position) {
        return all(int.class).get(position);
    }
}
