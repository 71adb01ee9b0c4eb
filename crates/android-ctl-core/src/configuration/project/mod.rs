//! Finding a project's app from its files, with no device and without running Gradle.

mod expo;
mod files;
mod gradle;
mod manifest;
#[cfg(test)]
mod tests;
mod tokens;
mod variant;

use std::path::{Path, PathBuf};

use android_ctl_support::text::{excerpt, shown, word};
use serde_json::json;

use self::variant::Variant;
use crate::{
    android::activity::check_package,
    types::{Code, Error, Result},
};

const SET_PACKAGE: &str = "set `package` in android-ctl.toml";
const MOST_LISTED: usize = 50;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct FoundApp {
    pub(crate) package: String,
    pub(crate) file: PathBuf,
    pub(crate) line: Option<usize>,
    /// `gradle`, `expo`, `flutter` or `manifest`.
    pub(crate) kind: &'static str,
    /// For Gradle and Flutter. Only the build type, when several flavors share the id.
    pub(crate) variant: Option<String>,
}

/// An app, or one variant of it.
#[derive(Clone)]
struct Candidate {
    /// `None` when only a build could tell.
    package: Option<String>,
    file: PathBuf,
    line: Option<usize>,
    kind: &'static str,
    variant: Option<String>,
}

impl Candidate {
    fn new(kind: &'static str, file: &Path, line: Option<usize>, package: Option<String>) -> Self {
        Self { package, file: file.into(), line, kind, variant: None }
    }

    fn source(&self) -> String {
        shown(&self.file) + &self.line.map_or(String::new(), |line| format!(" line {line}"))
    }

    fn into_app(self) -> Result<FoundApp> {
        let why = match &self.package {
            None => "is computed, or set in a way that is not understood".to_owned(),
            Some(package) if check_package(package).is_err() => format!("is {}, not a package name", excerpt(package)),
            Some(package) => {
                let Self { file, line, kind, variant, .. } = self;
                return Ok(FoundApp { package: package.clone(), file, line, kind, variant });
            }
        };
        Err(Error::invalid(format!("the app's id in {} {why}", self.source())).with_hint(SET_PACKAGE))
    }
}

/// `variant` is a Gradle variant or a part of one, in any letter case. The build type defaults to debug.
pub(crate) fn find_app(root: &Path, variant: Option<&str>) -> Result<FoundApp> {
    let variant = variant.map(str::trim).filter(|variant| !variant.is_empty());
    let (examples, own): (Vec<_>, Vec<_>) =
        files::folders(root)?.into_iter().partition(|folder| is_in_plugin_example(root, folder));
    for folders in [&own, &examples] {
        let apps = built_apps(root, folders)?;
        if !apps.is_empty() {
            return single_app(root, variant::select(&apps, variant)?);
        }
    }
    let mut apps = Vec::new();
    for folder in own.iter().filter(|folder| gradle::script_in(folder).is_none()) {
        if let Some(app) = manifest::app(folder)? {
            apps.push(Variant::each_build_type(app));
        }
    }
    single_app(root, variant::select(&apps, variant)?)
}

/// The variants of each Gradle or Expo app.
fn built_apps(root: &Path, folders: &[PathBuf]) -> Result<Vec<Vec<Variant>>> {
    let mut apps = Vec::new();
    let mut modules = Vec::new();
    for folder in folders {
        if let Some(variants) = gradle::app(root, folder)? {
            apps.push(variants);
            modules.push(folder);
        }
    }
    for folder in folders {
        // Once Expo has generated a Gradle project, that is what gets built.
        let generated = folder.join("android");
        if !modules.iter().any(|module| module.starts_with(&generated))
            && let Some(app) = expo::app(folder)?
        {
            apps.push(Variant::each_build_type(app));
        }
    }
    Ok(apps)
}

fn is_in_plugin_example(root: &Path, folder: &Path) -> bool {
    let is_package = |folder| files::first_in(folder, ["pubspec.yaml", "package.json"]).is_some();
    let mut within_root = folder.ancestors().take_while(|above| *above != root);
    within_root.any(|above| above.ends_with("example") && above.parent().is_some_and(is_package))
}

fn single_app(root: &Path, candidates: Vec<Candidate>) -> Result<FoundApp> {
    let Some(first) = candidates.first() else {
        let looked_for =
            "a Gradle application module, an Expo `android.package` or an AndroidManifest.xml with `package`";
        let root = shown(root);
        let depth = files::DEEPEST;
        let message = format!("no app in {root} or {depth} levels below it: looked for {looked_for}");
        return Err(Error::new(Code::NotFound, message).with_hint(format!("name the package, or {SET_PACKAGE}")));
    };
    if candidates.iter().all(|other| other.package == first.package) {
        return first.clone().into_app();
    }
    let listed = &candidates[..candidates.len().min(MOST_LISTED)];
    let lines = listed.iter().map(|candidate| {
        let package = candidate.package.as_deref().map_or("a computed id".into(), word);
        let variant = candidate.variant.as_deref().map_or(String::new(), |name| format!(" ({})", word(name)));
        format!("{package}{variant} in {}", candidate.source())
    });
    let details = listed.iter().map(|Candidate { package, file, line, kind, variant }| {
        json!({"package": package, "variant": variant, "kind": kind, "file": file.to_string_lossy(), "line": line})
    });
    Err(Error::new(Code::Ambiguous, format!("{} holds {} apps or variants", shown(root), candidates.len()))
        .with_hint(format!("name the variant, or {SET_PACKAGE}"))
        .with_view(lines.collect::<Vec<_>>().join("\n"))
        .with_detail("candidates", details.collect::<Vec<_>>()))
}
