package androidctl.desktop.shadows;

import android.os.IBinder;
import android.os.Parcel;
import androidctl.desktop.plumbing.RemoteBinder;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.shadows.ShadowParcel;

/** A binder that arrives in a call from "another process" belongs to that process. */
@Implements(Parcel.class)
public class ShadowRemoteParcel extends ShadowParcel {
    @Implementation
    protected static IBinder nativeReadStrongBinder(long parcel) {
        IBinder binder = ShadowParcel.nativeReadStrongBinder(parcel);
        return RemoteBinder.isServingCall() ? RemoteBinder.of(binder) : binder;
    }
}
