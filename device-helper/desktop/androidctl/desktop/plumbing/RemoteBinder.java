package androidctl.desktop.plumbing;

import android.os.Binder;
import android.os.IBinder;
import android.os.Parcel;
import android.os.RemoteException;
import android.util.Log;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * A binder as another process sees it. Android's generated proxies and stubs marshal each call, and one-way calls
 * return at once and run in order on another thread.
 */
public final class RemoteBinder implements InvocationHandler {
    private static final Map<Binder, IBinder> KNOWN = new ConcurrentHashMap<>();
    private static final Map<String, Integer> CALLS = new ConcurrentHashMap<>();
    private static final ThreadLocal<Boolean> SERVING = ThreadLocal.withInitial(() -> false);

    private final Binder local;
    private final Executor oneWay = new ThreadPoolExecutor(0, 1, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>());

    private RemoteBinder(Binder local) {
        this.local = local;
    }

    /** The same object each time, since services use binders as keys. */
    public static IBinder of(IBinder binder) {
        Class<?>[] kinds = {IBinder.class};
        return binder instanceof Binder local
                ? KNOWN.computeIfAbsent(local, key -> (IBinder)
                        Proxy.newProxyInstance(IBinder.class.getClassLoader(), kinds, new RemoteBinder(local)))
                : binder;
    }

    public static boolean isServingCall() {
        return SERVING.get();
    }

    /** How many calls an interface has had. */
    public static int callsTo(Class<?> service) {
        return CALLS.getOrDefault(service.getName(), 0);
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Exception {
        return switch (method.getName()) {
            case "queryLocalInterface" -> null;
            case "equals" -> proxy == arguments[0];
            case "transact" ->
                transact((int) arguments[0], (Parcel) arguments[1], (Parcel) arguments[2], (int) arguments[3]);
            default -> method.invoke(local, arguments);
        };
    }

    private boolean transact(int code, Parcel sent, Parcel reply, int flags) throws RemoteException {
        CALLS.merge(String.valueOf(local.getInterfaceDescriptor()), 1, Integer::sum);
        // The caller recycles its own as soon as this returns.
        Parcel data = Parcel.obtain();
        data.appendFrom(sent, 0, sent.dataSize());
        if ((flags & IBinder.FLAG_ONEWAY) == 0) {
            serve(code, data, reply, flags);
        } else {
            oneWay.execute(() -> serve(code, data, Parcel.obtain(), flags));
        }
        return true;
    }

    private void serve(int code, Parcel data, Parcel reply, int flags) {
        boolean wasServing = SERVING.get();
        SERVING.set(true);
        try {
            data.setDataPosition(0);
            Reflect.call(local, "onTransact", code, data, reply, flags);
        } catch (RuntimeException thrown) {
            Log.w("Binder", "a call threw", thrown);
            if ((flags & IBinder.FLAG_ONEWAY) == 0) {
                reply.setDataSize(0);
                reply.setDataPosition(0);
                reply.writeException(thrown);
            }
        } finally {
            SERVING.set(wasServing);
            reply.setDataPosition(0);
            data.recycle();
            if ((flags & IBinder.FLAG_ONEWAY) != 0) {
                reply.recycle();
            }
        }
    }
}
