//! Writing a file, and copying files to the device.

use std::path::{Path, PathBuf};

use android_ctl_support::text::{quoted, shown};
use base64::{Engine, prelude::BASE64_STANDARD};

use super::{Content, FileKind, MOST_FILES, Place, Transfer, Upload};
use crate::{
    engine::{Context, Operation, RANDOM, operation},
    host_files,
    policy::protected,
    types::{Category, Change, Error, Info, Outcome, Result, Risk, Verification, blocking},
};

async fn carry_out(
    cx: &Context,
    action: String,
    place: Place,
    mut upload: Upload,
    checksum: bool,
) -> Result<Outcome<Transfer>> {
    let risk = place.risk(cx, protected::of_writing(&place.join("").path, place.shell.package().is_some()));
    if let Some(folder) = place.app_folder().filter(|_| risk == Risk::Root) {
        upload.heir = folder.find(cx).await?;
    }
    let digest = Content::pin(cx, risk, upload.contents().collect()).await?;
    let change = Change::new(risk, action, upload.commands()).in_package(place.shell.package()).with_remarks(digest);
    let mut digests = upload.send(cx, &mut cx.authorize(change)?, checksum).await?;
    place.require(cx).await?;
    let sha256 = digests.pop().filter(|_| digests.is_empty());
    Ok(Outcome::new(
        Verification::StateReadBack,
        Transfer { path: place.path, files: upload.count(), bytes: upload.size(), sha256, skipped: 0 },
    ))
}

/// `place` with its links resolved, which must not hold a thing of the other kind.
async fn destination(cx: &Context, place: &Place, kind: FileKind) -> Result<Place> {
    match place.find(cx).await? {
        Some(there) if there.kind != kind => {
            Err(Error::invalid(format!("{} exists, and is no {kind}", quoted(&place.path))))
        }
        _ => place.resolved(cx).await,
    }
}

operation! {
    /// Write a file on the device, making its folders.
    ///
    /// An old file is replaced in one step, once the new content has arrived and its SHA-256 has been compared. It keeps
    /// its permissions.
    WriteFile as write_file {
        /// On the device.
        path: String,
        /// What it is to hold.
        text: String,
    }
    optional {
        /// The app whose own files are meant. Without root, it must be debuggable.
        package: String,
        /// The text is bytes in Base64.
        base64: bool,
    }
}

impl Operation for WriteFile {
    type Output = Transfer;
    const INFO: Info = Info::new("write_file", Category::Files, Risk::Modify).positional(2).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Transfer>> {
        if self.path.ends_with('/') {
            return Err(Error::invalid("a path that ends in a slash names a folder, and not a file"));
        }
        let bytes = match self.base64 {
            Some(true) => BASE64_STANDARD
                .decode(self.text.replace(char::is_whitespace, ""))
                .map_err(|_| Error::invalid("`text` is not Base64"))?,
            _ => self.text.into_bytes(),
        };
        let place =
            destination(cx, &Place::given(cx, &self.path, self.package.as_deref()).await?, FileKind::File).await?;
        let mut upload = Upload::new(place.shell.clone(), Vec::new(), vec![(place.path.clone(), Content::of(bytes))]);
        // Shared storage has no permissions to keep.
        upload.mode = place.find(cx).await?.filter(|_| !place.path.starts_with("/storage/")).map(|old| old.mode);
        carry_out(cx, format!("write {}", quoted(&place.path)), place, upload, true).await
    }
}

operation! {
    /// Copy a file or folder from this computer to the device (upload it to the phone).
    ///
    /// Old files are replaced only once all the new ones have arrived whole, so a failed transfer changes none. It is
    /// verified by size. Links inside a folder are left out.
    Push as push {
        /// On this computer. FOLDER/. stands for what is in it.
        source: PathBuf,
        /// On the device. If that is a folder, or ends in a slash, the copy goes into it.
        path: String,
    }
    optional {
        /// The app whose own files are meant. Without root, it must be debuggable.
        package: String,
        /// Compare by SHA-256 too, which takes longer.
        checksum: bool,
    }
}

impl Operation for Push {
    type Output = Transfer;
    const INFO: Info = Info::new("push", Category::Files, Risk::Modify).positional(2).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Transfer>> {
        let source = host_files::readable(cx.policy(), &self.source)?;
        let mut place = Place::given(cx, &self.path, self.package.as_deref()).await?;
        let is_content_only = self
            .source
            .to_string_lossy()
            .strip_suffix('.')
            .is_some_and(|rest| rest.is_empty() || rest.ends_with(std::path::is_separator));
        if !is_content_only
            && (self.path.ends_with('/') || place.find(cx).await?.is_some_and(|there| there.kind == FileKind::Folder))
        {
            place = place.join(text_of(self.source.file_name().or(source.file_name()).unwrap_or_default().as_ref())?);
        }
        let place = destination(cx, &place, if source.is_dir() { FileKind::Folder } else { FileKind::File }).await?;
        let (action, root) = (format!("push {} to {}", shown(&source), quoted(&place.path)), place.clone());
        let is_folder = source.is_dir();
        let (upload, skipped) = blocking(move || gather(&source, &root)).await?;
        if is_folder {
            upload.check_nothing_is_in_the_way(cx, &place).await?;
        }
        let mut outcome = carry_out(cx, action, place, upload, self.checksum == Some(true)).await?;
        outcome.data.skipped = skipped;
        Ok(outcome)
    }
}

fn text_of(name: &Path) -> Result<&str> {
    name.to_str()
        .filter(|name| !name.contains(RANDOM))
        .ok_or_else(|| Error::invalid(format!("the name {} is not UTF-8, or holds {RANDOM}", shown(name))))
}

/// What to send, and how many entries were left out. Following a link could lead out of an agent's project.
fn gather(source: &Path, root: &Place) -> Result<(Upload, usize)> {
    let (mut folders, mut files, mut skipped) = (Vec::new(), Vec::new(), 0);
    for entry in walkdir::WalkDir::new(source).sort_by_file_name() {
        let unreadable =
            |cause: walkdir::Error| Error::io("read", &PathBuf::from(cause.path().unwrap_or(source)), &cause.into());
        let entry = entry.map_err(unreadable)?;
        let facts = entry.path().symlink_metadata().map_err(|cause| Error::io("read", entry.path(), &cause))?;
        let mut names = entry.path().strip_prefix(source).unwrap_or(Path::new("")).iter();
        let place = names.try_fold(root.clone(), |place, name| text_of(name.as_ref()).map(|name| place.join(name)))?;
        match () {
            () if facts.is_dir() => folders.push(place.path),
            () if facts.is_file() => files.push((place.path, Content::at(entry.into_path(), &facts))),
            () if entry.depth() == 0 => {
                return Err(Error::invalid(format!("{} is neither a file nor a folder", shown(source))));
            }
            () => skipped += 1,
        }
        if folders.len() + files.len() > MOST_FILES {
            return Err(Error::invalid(format!("{} holds more than the limit of {MOST_FILES} files", shown(source))));
        }
    }
    Ok((Upload::new(root.shell.clone(), folders, files), skipped))
}
