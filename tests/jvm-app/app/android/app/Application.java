package android.app;

public class Application {
    private final Object platformDetail = new Object();

    public String getPackageName() {
        return "com.example.shop";
    }

    public ClassLoader getClassLoader() {
        return getClass().getClassLoader();
    }
}
