package androidctl.desktop.commands;

import androidctl.desktop.system.Device;

/**
 * A step of the errand in `benches/peers/errand.py`.
 *
 * @param result the label that should appear, or for a fill its text
 */
record ErrandStep(String verb, String target, String result) {
    void launch(Device device) {
        Device.onMain(() -> device.activities.start(device.packages.launchIntent(target), 0));
    }
}
