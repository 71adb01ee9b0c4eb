//! Telling the apps that a test is about from the parts of Android that it passes through.

/// Vendors rename it, and nearly all keep one of these words.
pub(crate) fn is_a_launcher(package: &str) -> bool {
    package.contains("launcher") || package.ends_with(".home")
}

pub(crate) fn is_a_permission_dialog(package: &str) -> bool {
    package.ends_with("permissioncontroller") || package.ends_with("packageinstaller")
}

pub(crate) fn is_an_app(package: &str) -> bool {
    !["", "android", "com.android.systemui"].contains(&package)
        && !is_a_launcher(package)
        && !is_a_permission_dialog(package)
}
