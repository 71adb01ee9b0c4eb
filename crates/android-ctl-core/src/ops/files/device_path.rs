//! A path on the device, and the user that accesses it.

use android_ctl_support::text::{excerpt, quoted};

use crate::{
    android::toybox::{self, FileInfo, Shell},
    backend::{Output, Privilege},
    engine::{Context, RANDOM},
    ops::lookup::installed,
    types::{Code, Error, Result, Risk},
};

const LONGEST_PATH: usize = 900;

#[derive(Clone)]
pub(crate) struct DevicePath {
    pub(crate) shell: Shell,
    /// It starts with `/` or `.`, and so is never taken for an option. It has no empty name and no final slash.
    pub(crate) path: String,
}

/// Removes empty names and `.`. A relative path then starts with `.`.
fn normalize(path: &str) -> String {
    let mut normal = String::from(if path.starts_with('/') { "" } else { "." });
    for name in path.split('/').filter(|name| !["", "."].contains(name)) {
        normal.extend(["/", name]);
    }
    if normal.is_empty() { "/".to_owned() } else { normal }
}

impl DevicePath {
    pub(crate) fn at(path: &str) -> Self {
        Self { shell: Shell::default(), path: path.to_owned() }
    }

    /// A path that a caller gave. With `package` it may be relative to that app's folder.
    pub(super) async fn given(cx: &Context, path: &str, package: Option<&str>) -> Result<Self> {
        if path.len() > LONGEST_PATH || path.contains('\0') {
            return Err(Error::invalid(format!("a path on the device has at most {LONGEST_PATH} bytes, and no NUL")));
        }
        if path.contains(RANDOM) {
            return Err(Error::invalid(format!("a path cannot hold {RANDOM}, which marks temporary files")));
        }
        if !path.starts_with('/') && package.is_none() {
            return Err(Error::invalid(format!("{} is not an absolute path on the device", excerpt(path)))
                .with_hint("start it with /sdcard/ or /data/local/tmp/, or give `package` for an app's own files"));
        }
        let path = normalize(path);
        let device_path = match package {
            Some(package) => Self::of_app(cx, package, path).await?,
            None => Self::at(&path),
        };
        if cx.policy().apps().is_some() {
            // Whether `..` can be resolved would tell what exists elsewhere.
            if device_path.path.split('/').any(|name| name == "..") {
                return Err(cx.policy().foreign_path());
            }
            cx.policy().check_path(&device_path.resolved(cx).await?.path)?;
        }
        Ok(device_path)
    }

    async fn of_app(cx: &Context, package: &str, path: String) -> Result<Self> {
        let (app, user) = installed(cx, package).await?;
        // `run-as` enters only a debuggable app. Root can use the path directly, and the call then has root's risk.
        if app.debuggable == Some(false) && cx.device.identity().privilege == Privilege::Root {
            let inside = path.strip_prefix('.').map(|rest| format!("/data/user/{user}/{}{rest}", app.package));
            return Ok(Self::at(&inside.unwrap_or(path)));
        }
        Ok(Self { shell: Shell::of_app(&app.package, user), path })
    }

    /// For reading. As uid 0 a caller's path reaches everything, which takes an approval.
    pub(super) async fn to_read(cx: &Context, path: &str, package: Option<&str>) -> Result<Self> {
        let device_path = Self::given(cx, path, package).await?;
        if device_path.risk(cx, Risk::Read) == Risk::Root {
            let change = crate::types::Change::new(
                Risk::Root,
                format!("read {} as root", quoted(&device_path.path)),
                Vec::new(),
            );
            drop(cx.authorize(change)?);
        }
        Ok(device_path)
    }

    pub(super) fn risk(&self, cx: &Context, ordinarily: Risk) -> Risk {
        if cx.device.identity().privilege == Privilege::Root && self.shell.package().is_none() {
            Risk::Root
        } else {
            ordinarily
        }
    }

    /// The folder of the app whose private data this is, when its links are resolved.
    pub(super) fn app_folder(&self) -> Option<Self> {
        let names: Vec<_> = self.path.split('/').collect();
        let depth = match names.as_slice() {
            ["", "data", "data", _, ..] => 4,
            ["", "data", "user" | "user_de", _, _, ..] => 5,
            _ => return None,
        };
        Some(Self::at(&names[..depth].join("/")))
    }

    pub(super) fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub(super) fn join(&self, name: &str) -> Self {
        Self { path: format!("{}/{name}", self.path.trim_end_matches('/')), ..self.clone() }
    }

    pub(super) fn parent(&self) -> Option<Self> {
        let (parent, _) = self.path.rsplit_once('/').filter(|(_, name)| !name.is_empty())?;
        Some(Self { path: if parent.is_empty() { "/" } else { parent }.to_owned(), ..self.clone() })
    }

    /// The answer to a `stat` of this path. `None` if nothing is there.
    pub(super) fn read_stat(&self, output: &Output) -> Result<Option<FileInfo>> {
        match toybox::check(&self.path, output) {
            Err(error) if error.code() == Code::NotFound => Ok(None),
            checked => checked
                .and_then(|()| crate::android::understood("stat", output, |text| toybox::parse(text).pop()))
                .map(Some),
        }
    }

    /// What is there, through any link.
    pub(super) async fn find(&self, cx: &Context) -> Result<Option<FileInfo>> {
        self.read_stat(&cx.query([self.shell.stat_through_links(&self.path)]).await?[0])
    }

    pub(crate) async fn require(&self, cx: &Context) -> Result<FileInfo> {
        self.find(cx).await?.ok_or_else(|| self.missing())
    }

    pub(super) fn missing(&self) -> Error {
        toybox::complaint(&self.path, "No such file")
    }

    /// The absolute path with its links resolved, so that the path that the policy checks is the one that changes.
    pub(super) async fn resolved(&self, cx: &Context) -> Result<Self> {
        let ancestors: Vec<_> = std::iter::successors(Some(self.clone()), Self::parent).collect();
        let commands: Vec<_> = ancestors.iter().map(|device_path| self.shell.resolve(&device_path.path)).collect();
        let outputs = cx.query_all(&commands).await?;
        let found = ancestors.iter().zip(&outputs).find_map(|(ancestor, output)| {
            let real = output.text().strip_suffix('\n').filter(|real| real.starts_with('/'))?.to_owned();
            let mut resolved = Self { path: real, ..self.clone() };
            // The names below that ancestor do not exist yet.
            for name in self.path[ancestor.path.len()..].split('/').filter(|name| !name.is_empty()) {
                resolved = resolved.join(name);
            }
            Some(resolved)
        });
        match found {
            Some(device_path) if device_path.path.split('/').any(|name| name == "..") => Err(self.missing()),
            Some(device_path) => Ok(device_path),
            None => Err(toybox::complaint(&self.path, &outputs.first().map(Output::both_streams).unwrap_or_default())),
        }
    }

    /// Everything below this folder that can be read, and an error if some of it cannot.
    pub(super) async fn below(&self, cx: &Context, depth: Option<u32>) -> Result<(Vec<FileInfo>, Option<Error>)> {
        let [output] =
            cx.query([self.shell.below(&self.path, depth).lasting(std::time::Duration::from_secs(60))]).await?;
        let mut files = toybox::parse(&output.text());
        files.sort_by(|a, b| a.path.cmp(&b.path));
        // Older versions of `find` exit with 0 after an error.
        let has_failed = !output.stderr.is_empty() || output.exit_code != 0;
        if files.is_empty() && has_failed {
            return Err(toybox::complaint(&self.path, &output.stderr));
        }
        if files.is_empty() && !output.stdout.is_empty() {
            return crate::android::understood("find", &output, |_| None);
        }
        let unreadable = has_failed
            .then(|| Error::new(Code::NotPermitted, format!("some of it cannot be read: {}", excerpt(&output.stderr))));
        Ok((files, unreadable))
    }
}
