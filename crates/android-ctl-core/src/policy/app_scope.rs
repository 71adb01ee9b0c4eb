//! Keeping a caller to some apps: which packages and paths are theirs.

use android_ctl_support::text::word;

use super::Policy;
use crate::types::{Code, Error, Result};

const PRIVATE_FOLDERS: [(&str, usize); 3] = [("/data/data/", 0), ("/data/user/", 1), ("/data/user_de/", 1)];

impl Policy {
    /// `None` for every app.
    pub(crate) fn apps(&self) -> Option<&[String]> {
        self.apps.as_deref()
    }

    /// Whether the caller may read and touch this app.
    pub fn reaches(&self, package: &str) -> bool {
        self.apps().is_none_or(|apps| apps.iter().any(|app| app == package))
    }

    /// `what` must name nothing that was learnt from the device.
    pub(crate) fn out_of_scope(&self, what: &str) -> Error {
        let apps = self.apps().unwrap_or_default().iter().map(|app| word(app)).collect::<Vec<_>>().join(", ");
        let apps = if apps.is_empty() { "no app" } else { &apps };
        Error::new(Code::Denied, format!("{what}: the user allows only {apps}")).with_detail("scope", self.apps())
    }

    /// Fails unless the caller may read and touch this app.
    pub fn check_app(&self, package: &str) -> Result<()> {
        if self.reaches(package) { Ok(()) } else { Err(self.out_of_scope(&format!("{} is withheld", word(package)))) }
    }

    /// For a parameter whose absence would mean any app.
    pub(crate) fn app_or_only<'a>(&'a self, given: Option<&'a str>) -> Result<Option<&'a str>> {
        match (given.map(str::trim), self.apps()) {
            (None, Some([only])) => Ok(Some(only)),
            (None, Some(_)) => Err(self.out_of_scope("no app is named").with_hint("name one of them")),
            (given, _) => Ok(given),
        }
    }

    /// `path` is absolute, with its links resolved.
    pub(crate) fn check_path(&self, path: &str) -> Result<()> {
        match self.apps().is_none() || owner_of(path).is_some_and(|package| self.reaches(package)) {
            true => Ok(()),
            false => Err(self.foreign_path()),
        }
    }

    pub(crate) fn foreign_path(&self) -> Error {
        self.out_of_scope("that path is withheld")
            .with_hint("give `package` and a path in that app's folder, or a path in /sdcard/Android/data/PACKAGE")
    }
}

/// The app whose own folder holds `path`.
pub(crate) fn owner_of(path: &str) -> Option<&str> {
    let private = PRIVATE_FOLDERS.iter().find_map(|(start, users)| path.strip_prefix(start)?.split('/').nth(*users));
    private.or_else(|| match path.split('/').collect::<Vec<_>>().as_slice() {
        ["", "storage", "emulated", _, "Android", "data" | "media" | "obb", package, ..]
        | ["", "storage", _, "Android", "data" | "media" | "obb", package, ..]
        | ["", "sdcard", "Android", "data" | "media" | "obb", package, ..] => Some(*package),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_apps_own_folders_are_its() {
        let policy = Policy::default().only_apps(["a.b", "c.d"]).only_apps(["a.b", "e.f"]);
        let is_reached = |path: &str| policy.check_path(path).is_ok();
        assert!(
            "/data/data/a.b /data/user/10/a.b/x /storage/emulated/0/Android/data/a.b/files".split(' ').all(is_reached)
        );
        let foreign = "/data/data/a.bc /data/data/c.d /data/data/e.f/a.b /data/user/a.b /sdcard/a.b /data/data \
            /sdcard/x/Android/data/a.b /storage/emulated/0/Android/data /data/local/tmp/a.b";
        assert_eq!(foreign.split_whitespace().find(|path| is_reached(path)), None);
    }
}
