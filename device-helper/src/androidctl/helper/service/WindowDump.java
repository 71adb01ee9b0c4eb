package androidctl.helper.service;

/** The window manager's account of itself. */
public interface WindowDump {
    /** What `dumpsys window SECTION` prints. */
    String dump(String section);
}
