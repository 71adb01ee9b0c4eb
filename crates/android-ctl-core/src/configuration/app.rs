//! The app that is meant when no package is given.

use std::path::Path;

use android_ctl_support::text::{printable, word};

use super::{Config, Setting};
use crate::types::{Error, Report, Result, record};

record! {
    /// The app that is meant when no package is given.
    ProjectApp {
        /// Its package.
        package: String,
        /// What said so: `config`, `gradle`, `expo`, `flutter` or `manifest`.
        kind: String,
        /// The file and line, or the variable.
        source: String,
        /// The Gradle variant that it is for.
        variant: Option<String>,
    }
}

impl Report for ProjectApp {
    fn text(&self) -> String {
        let variant = self.variant.as_deref().map(|variant| format!(" for {}", word(variant))).unwrap_or_default();
        format!("{}, from {} ({}{variant})", word(&self.package), printable(&self.source), self.kind)
    }
}

impl Config {
    pub(crate) fn app(&self) -> Result<ProjectApp> {
        if let Some(Setting { value, source, .. }) = self.setting("package").cloned() {
            return Ok(ProjectApp { package: value, kind: "config".to_owned(), source, variant: None });
        }
        let root = self.project().ok_or_else(|| {
            Error::invalid("this is not in a project, so there is no app to stand for a package")
                .with_hint("name the package, or a project with `--project`")
        })?;
        app_in(root, self.value("variant"))
    }
}

#[cfg(feature = "project")]
fn app_in(root: &Path, variant: Option<&str>) -> Result<ProjectApp> {
    let found = super::project::find_app(root, variant)?;
    let file = found.file.strip_prefix(root).unwrap_or(&found.file).to_string_lossy();
    let source = found.line.map_or(file.to_string(), |line| format!("{file}:{line}"));
    Ok(ProjectApp { package: found.package, kind: found.kind.to_owned(), source, variant: found.variant })
}

#[cfg(not(feature = "project"))]
fn app_in(_: &Path, _: Option<&str>) -> Result<ProjectApp> {
    Err(Error::needs_feature("finding the project's app", "project"))
}
