//! The app scope, against lists of windows from real devices.

use std::{fs, io::Cursor};

use android_ctl_core::{Code, Device, Options, Policy};
use android_ctl_tests::{corpus, replay::Replay};
use image::{GrayImage, ImageFormat, Luma};

/// A file, the size of its display, and the app in front with the id of its window.
const DUMPS: [(&str, (u32, u32), &str, &str); 10] = [
    ("emulator-api26", (1080, 1920), "com.android.settings", "170c7e5"),
    ("emulator-api28", (2400, 1080), "com.android.settings", "50f2217"),
    ("emulator-api29", (1080, 2400), "com.android.settings", "2498e8b"),
    ("emulator-api30", (1080, 2400), "com.android.settings", "3672fb3"),
    ("emulator-api32", (1080, 2400), "com.android.settings", "25f4a28"),
    ("emulator-api33", (1080, 2280), "com.google.android.apps.nexuslauncher", "edc61c1"),
    ("emulator-api34", (1080, 2400), "com.android.settings", "8764049"),
    ("emulator-api36", (2076, 2152), "com.android.settings", "3c4aa18"),
    ("emulator-apiXX-popup", (1080, 2400), "com.zillow.android.zillowmap", "ddf8489"),
    ("samsung-apiXX", (1440, 3040), "com.twitter.android", "e62fb2e"),
];

/// Its display is white all over.
fn device(windows: &str, (width, height): (u32, u32), focus: &str, app: &str) -> Device {
    let mut png = Cursor::new(Vec::new());
    GrayImage::from_pixel(width, height, Luma([255])).write_to(&mut png, ImageFormat::Png).unwrap();
    let displays = format!("init=1x1 cur={width}x{height}\nmCurrentFocus=Window{{{focus} u0 x}}");
    let replay = Replay::default().answering("dumpsys window windows", windows);
    let replay = replay.answering("dumpsys window displays", displays).answering("screencap", png.into_inner());
    Device::new(replay, Options::default().policy(Policy::default().only_apps([app])))
}

#[tokio::test]
async fn a_picture_shows_the_app_in_scope_without_the_status_bar_and_no_other_app() {
    let Some(folder) = corpus::folder("text/dumpsys-window-windows") else { return };
    assert_eq!(fs::read_dir(&folder).unwrap().count(), DUMPS.len());
    for (file, size, app, focus) in DUMPS {
        let windows = fs::read_to_string(folder.join(format!("{file}.txt"))).unwrap();
        let picture = device(&windows, size, focus, app).screenshot().max_size(200).await.expect(file).data;
        let image = image::load_from_memory(picture.image.bytes()).unwrap().into_luma8();
        let is_black = [1, image.height() / 2].map(|y| image.get_pixel(image.width() / 2, y).0[0] < 20);
        assert_eq!(is_black, [true, false], "{file}");
        assert_eq!(device(&windows, size, focus, "a.b").screenshot().await.unwrap_err().code(), Code::Denied, "{file}");
    }
}

#[tokio::test]
async fn a_font_scale_is_read_back_from_the_configuration_that_apps_are_given() {
    let Some(folder) = corpus::folder("text/dumpsys-window-windows") else { return };
    for (file, ..) in DUMPS {
        let windows = fs::read_to_string(folder.join(format!("{file}.txt"))).unwrap();
        let device = Replay::default().answering("dumpsys window windows", windows).answering("settings", "").device();
        let scale = if file.starts_with("samsung") { 1.1 } else { 1.0 };
        assert!(device.set_font_scale(scale).await.expect(file).verified, "{file}");
    }
}

/// This is the short form that `dumpsys window` prints when no section is named. The launcher is put in scope too.
#[tokio::test]
async fn there_is_no_picture_when_the_status_bar_has_no_frame() {
    let Some(folder) = corpus::folder("text/dumpsys-window") else { return };
    let (dump, app) = (fs::read_to_string(folder.join("nubia-api36.txt")).unwrap(), "com.android.permissioncontroller");
    let windows = dump.split_once("WINDOW MANAGER WINDOWS").unwrap().1.replace("com.android.launcher3", app);
    let refusal = device(&windows, (1264, 2800), "8f643fa", app).screenshot().await.unwrap_err();
    assert!(refusal.message().contains("would be in the picture"), "{refusal}");
}
