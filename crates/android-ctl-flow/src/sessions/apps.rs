//! Telling the apps that a test is about from the parts of Android that it passes through.

/// `launcher` is the one that the device has named. A stored session may lack that, and then the name must tell.
pub(crate) fn is_a_launcher(package: &str, launcher: Option<&str>) -> bool {
    launcher.map_or_else(|| package.contains("launcher") || package.ends_with(".home"), |launcher| launcher == package)
}

pub(crate) fn is_a_permission_dialog(package: &str) -> bool {
    package.ends_with("permissioncontroller") || package.ends_with("packageinstaller")
}

pub(crate) fn is_an_app(package: &str, launcher: Option<&str>) -> bool {
    !["", "android", "com.android.systemui"].contains(&package)
        && !is_a_launcher(package, launcher)
        && !is_a_permission_dialog(package)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_device_says_which_app_is_its_launcher() {
        let apps = ["com.miui.home", "com.example.home", "com.example.rocketlauncher"];
        assert_eq!(apps.map(|app| is_an_app(app, Some("com.miui.home"))), [false, true, true]);
    }
}
