//! What is read: an APK, an archive of APKs, a dex file or an installed app.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use android_ctl_core::{
    Context, Error, Result,
    apk::{Archive, Origin, apks_in},
    blocking,
    debugger::installed_apks,
};
use android_ctl_support::text::shown;

use crate::dex::{self, Dex};

pub(crate) enum Build {
    /// Each with the name of its split. The base comes first.
    Apks(Vec<(Option<String>, Archive)>),
    Dex(Origin, Vec<u8>),
}

/// Opens what the caller named, and does `work` with it on a thread of its own.
pub(crate) async fn read<T: Send + 'static>(
    cx: &Context,
    (path, package): (Option<PathBuf>, Option<String>),
    work: impl FnOnce(Build) -> Result<T> + Send + 'static,
) -> Result<T> {
    match (path, package) {
        (Some(given), None) => {
            let path = cx.readable_path(&given).map_err(|error| match given.to_str().filter(looks_like_a_package) {
                Some(name) => error.with_hint(format!("for the installed app, give `package`: --package {name}")),
                None => error,
            })?;
            blocking(move || work(Build::open(&path)?)).await
        }
        (None, Some(package)) => {
            let apks = installed_apks(cx, &package).await?;
            blocking(move || work(Build::of(apks)?)).await
        }
        _ => Err(Error::invalid("give either `path` or `package`")
            .with_hint("`path` is a file on this computer, and `package` an installed app")),
    }
}

fn looks_like_a_package(name: &&str) -> bool {
    let is_a_file = [".apk", ".apks", ".xapk", ".apkm", ".dex"].iter().any(|end| name.to_lowercase().ends_with(end));
    !is_a_file && name.contains('.') && name.chars().all(|c| c.is_ascii_alphanumeric() || "._".contains(c))
}

/// The bytes of a dex file, or `None` for anything else.
pub(crate) fn dex_at(path: &Path) -> Result<Option<Vec<u8>>> {
    let read = || {
        let mut bytes = Vec::new();
        // Check the type first, because opening a pipe would wait for a writer.
        if fs::metadata(path)?.is_file() {
            let mut file = File::open(path)?;
            (&mut file).take(dex::MAGIC.len() as u64).read_to_end(&mut bytes)?;
            file.take(if bytes == dex::MAGIC { dex::LARGEST } else { 0 }).read_to_end(&mut bytes)?;
        }
        Ok(bytes.starts_with(dex::MAGIC).then_some(bytes))
    };
    read().map_err(|cause| Error::io("read", path, &cause))
}

impl Build {
    fn open(path: &Path) -> Result<Self> {
        match dex_at(path)? {
            Some(bytes) => Ok(Self::Dex(Origin(shown(path)), bytes)),
            None => Self::of(vec![Archive::open(path)?]),
        }
    }

    pub(crate) fn of(archives: Vec<Archive>) -> Result<Self> {
        let apks = archives.into_iter().map(apks_in).collect::<Result<Vec<_>>>()?;
        Ok(Self::Apks(apks.into_iter().flatten().collect()))
    }

    pub(crate) fn apks(self) -> Result<Vec<(Option<String>, Archive)>> {
        match self {
            Self::Apks(apks) => Ok(apks),
            Self::Dex(origin, _) => Err(origin.refusal("is a dex file, not an APK").with_hint("dex_classes reads it")),
        }
    }

    /// Holds one dex in memory at a time. `work` gives `None` for one that is damaged.
    pub(crate) fn each_dex(self, mut work: impl FnMut(&str, &Dex) -> Result<Option<()>>) -> Result<()> {
        let mut visit = |name: &str, origin: &Origin, bytes| {
            let dex = Dex::new(bytes).map_err(|why| origin.refusal(why))?;
            work(name, &dex)?.ok_or_else(|| origin.refusal(dex.failure_reason()))
        };
        let apks = match self {
            Self::Dex(origin, bytes) => return visit("classes.dex", &origin, bytes),
            Self::Apks(apks) => apks,
        };
        for (split, mut apk) in apks {
            let names = dex_names(&apk);
            apk.check_unpacked_size(names.iter())?;
            for name in names {
                let bytes = apk.read_up_to(&name, dex::LARGEST)?;
                visit(&qualified(split.as_deref(), &name), &apk.origin.member(&name), bytes)?;
            }
        }
        Ok(())
    }
}

/// Those that Android loads: it stops at the first number that is missing.
pub(crate) fn dex_names(apk: &Archive) -> Vec<String> {
    let name = |number| if number == 1 { "classes.dex".to_owned() } else { format!("classes{number}.dex") };
    (1..).map(name).take_while(|name| apk.has(name)).collect()
}

pub(crate) fn qualified(split: Option<&str>, name: &str) -> String {
    split.map_or(name.to_owned(), |split| format!("{split}/{name}"))
}
