package androidctl.desktop.shadows;

import android.graphics.Rect;
import android.graphics.Region;
import android.graphics.RegionIterator;
import android.os.Parcel;
import android.os.Parcelable;
import java.util.ArrayList;
import java.util.List;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.annotation.RealObject;
import org.robolectric.shadows.ShadowNativeRegion;
import org.robolectric.util.ReflectionHelpers;

/** Robolectric's native regions cannot be put in a parcel, so they cross as lists of rectangles. */
@Implements(value = Region.class, callNativeMethodsByDefault = true)
public class ShadowParcelledRegion extends ShadowNativeRegion {
    @RealObject
    private Region region;

    public static void installCreator() {
        ReflectionHelpers.setStaticField(Region.class, "CREATOR", new Parcelable.Creator<Region>() {
            @Override
            public Region createFromParcel(Parcel parcel) {
                Region whole = new Region();
                parcel.createTypedArrayList(Rect.CREATOR).forEach(whole::union);
                return whole;
            }

            @Override
            public Region[] newArray(int size) {
                return new Region[size];
            }
        });
    }

    @Implementation
    protected void writeToParcel(Parcel parcel, int flags) {
        List<Rect> parts = new ArrayList<>();
        RegionIterator each = new RegionIterator(region);
        for (Rect part = new Rect(); each.next(part); part = new Rect()) {
            parts.add(part);
        }
        parcel.writeTypedList(parts);
    }
}
