//! Copies of an installed app's APKs. The last few apps are kept, since one question leads to the next.

use std::{
    cmp::Reverse,
    fs::{self, File},
    io::{self, Seek},
    path::Path,
};

use android_ctl_support::{create_private_folder, folder_name_for, text::quoted};

use crate::{
    android::{activity, packages, toybox, understood},
    apk::{Archive, Origin},
    engine::{Context, TransferProgress},
    ops::lookup::installed,
    types::{Code, Error, Result},
};

const MOST_KEPT: usize = 3;

/// Copies an installed app's APKs from the device, and opens them. The app need not be debuggable.
pub async fn installed_apks(cx: &Context, package: &str) -> Result<Vec<Archive>> {
    let cx = cx.on(cx.session_device().await?);
    copies_of(&cx, &installed(&cx, package).await?.0.package).await
}

pub(crate) async fn copies_of(cx: &Context, package: &str) -> Result<Vec<Archive>> {
    let user = activity::user(&cx.query_apart(activity::current_user()).await?)?;
    let paths =
        understood("pm path", &cx.query_apart(packages::path(package, Some(user))).await?, packages::parse_paths)?;
    let facts = cx.query_apart(toybox::Shell::default().stat_all(&paths)).await?;
    toybox::check(&paths.join(" "), &facts)?;
    let files = toybox::parse(&facts.text());
    let cache = cx.store().folder().filter(|_| !cx.is_dry_run()).map(|folder| folder.join("apks"));
    // Each install has a folder of a new name, and a system app has at least another size or time.
    let kept = cache.as_ref().map(|cache| cache.join(folder_name_for(&format!("{package} {}", facts.text()))));
    let progress = TransferProgress::new("pull", files.iter().filter_map(|file| file.bytes).sum());
    let unwritable = |cause| Error::io("keep an APK in", kept.as_ref().unwrap_or(&std::env::temp_dir()), &cause);
    let mut apks = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let size = file.bytes.unwrap_or(0);
        let copy = kept.as_ref().map(|kept| kept.join(format!("{index}.apk")));
        let opened = match copy.as_ref().and_then(|copy| File::open(copy).ok()) {
            Some(opened) => opened,
            None => {
                let mut meter = progress.meter(draft_in(kept.as_deref()).map_err(unwritable)?, false);
                cx.pull(&file.path, &mut meter).await?;
                if meter.bytes != size {
                    return Err(Error::new(Code::Io, format!("{} changed while it was read", quoted(&file.path))));
                }
                meter.file.rewind().map_err(unwritable)?;
                match copy {
                    Some(copy) => meter.file.persist(copy).map_err(|failure| unwritable(failure.error))?,
                    None => meter.file.into_file(),
                }
            }
        };
        apks.push(Archive::new(Origin(quoted(&file.path)), opened, size)?);
    }
    if let Some(cache) = &cache {
        forget_oldest(cache);
    }
    Ok(apks)
}

fn draft_in(folder: Option<&Path>) -> io::Result<tempfile::NamedTempFile> {
    let Some(folder) = folder else { return tempfile::NamedTempFile::new() };
    create_private_folder(folder).and_then(|()| tempfile::NamedTempFile::new_in(folder))
}

fn forget_oldest(cache: &Path) {
    let mut apps: Vec<_> = fs::read_dir(cache).into_iter().flatten().flatten().collect();
    apps.sort_by_cached_key(|app| Reverse(app.metadata().and_then(|facts| facts.modified()).ok()));
    for app in apps.iter().skip(MOST_KEPT) {
        _ = fs::remove_dir_all(app.path());
    }
}
