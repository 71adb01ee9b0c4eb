//! Writing a file, and copying files to the device.

use std::path::{Path, PathBuf};

use android_ctl_support::text::{quoted, shown};
use base64::{Engine, prelude::BASE64_STANDARD};

use super::{DevicePath, FileInfo, FileKind, FileSource, MOST_FILES, Transfer, Upload};
use crate::{
    engine::{Context, Operation, RANDOM, operation},
    host_files,
    ops::own_app,
    policy::{app_scope, protected},
    types::{Category, Change, Error, Info, Outcome, Result, Risk, Verification, blocking},
};

async fn send_upload(
    cx: &Context,
    action: String,
    device_path: DevicePath,
    mut upload: Upload,
    checksum: bool,
) -> Result<Outcome<Transfer>> {
    let risk =
        device_path.risk(cx, protected::of_writing(&device_path.join("").path, device_path.shell.package().is_some()));
    if let Some(folder) = device_path.app_folder().filter(|_| risk == Risk::Root) {
        upload.app_folder = folder.find(cx).await?;
    }
    let digest = FileSource::pin(cx, risk, upload.contents().collect()).await?;
    let change = Change::new(risk, action, upload.commands()).with_remarks(digest);
    let change = match device_path.shell.package() {
        // An app's user can write to shared storage too. Replacing loses data, as clearing it would.
        Some(package) if !upload.replaces && app_scope::owner_of(&device_path.path) == Some(package) => {
            own_app::within(cx, package, change).await?
        }
        package => change.in_package(package),
    };
    let mut digests = upload.send(cx, &mut cx.authorize(change)?, checksum).await?;
    // A file that was read back has shown that its folder exists.
    if upload.count() == 0 {
        device_path.require(cx).await?;
    }
    let sha256 = if digests.len() == 1 { digests.pop() } else { None };
    Ok(Outcome::new(
        Verification::StateReadBack,
        Transfer { path: device_path.path, files: upload.count(), bytes: upload.size(), sha256, skipped: 0 },
    ))
}

/// `device_path` with its links resolved, and what is there, which must not be of the other kind.
pub(super) async fn destination(
    cx: &Context,
    device_path: &DevicePath,
    kind: FileKind,
) -> Result<(DevicePath, Option<FileInfo>)> {
    match device_path.find(cx).await? {
        Some(there) if there.kind != kind => {
            Err(Error::invalid(format!("{} exists, and is no {kind}", quoted(&device_path.path))))
        }
        there => Ok((device_path.resolved(cx).await?, there)),
    }
}

operation! {
    /// Write a file on the device, making its folders.
    ///
    /// An old file is replaced in one step, once the new content has arrived and its SHA-256 has been compared. It keeps
    /// its permissions.
    ///
    /// Keywords: create file, save text, edit file.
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
        let (device_path, old) =
            destination(cx, &DevicePath::given(cx, &self.path, self.package.as_deref()).await?, FileKind::File).await?;
        let mut upload =
            Upload::new(device_path.shell.clone(), Vec::new(), vec![(device_path.path.clone(), FileSource::of(bytes))]);
        upload.replaces = old.is_some();
        // Shared storage has no permissions to keep.
        upload.mode = old.filter(|_| !device_path.path.starts_with("/storage/")).map(|old| old.mode);
        send_upload(cx, format!("write {}", quoted(&device_path.path)), device_path, upload, true).await
    }
}

operation! {
    /// Copy a file or folder from this computer to the device (upload it to the phone).
    ///
    /// Old files are replaced only once all the new ones have arrived whole, so a failed transfer changes none. It is
    /// verified by size. Links inside a folder are left out.
    ///
    /// Keywords: adb push, upload, copy device, copy phone, send file, transfer phone, put file, from laptop, from
    /// computer, from host, fixture.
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
        let mut device_path = DevicePath::given(cx, &self.path, self.package.as_deref()).await?;
        let given = self.source.to_string_lossy();
        let is_content_only =
            given.strip_suffix('.').is_some_and(|rest| rest.is_empty() || rest.ends_with(std::path::is_separator));
        if !is_content_only
            && (self.path.ends_with('/')
                || device_path.find(cx).await?.is_some_and(|there| there.kind == FileKind::Folder))
        {
            device_path = device_path
                .join(name_as_str(self.source.file_name().or(source.file_name()).unwrap_or_default().as_ref())?);
        }
        let (device_path, old) =
            destination(cx, &device_path, if source.is_dir() { FileKind::Folder } else { FileKind::File }).await?;
        let action = format!("push {} to {}", shown(&source), quoted(&device_path.path));
        let root = device_path.clone();
        let is_folder = source.is_dir();
        let (mut upload, skipped) = blocking(move || gather(&source, &root)).await?;
        upload.replaces = old.is_some();
        if is_folder {
            upload.fit_to_destination(cx, &device_path, old.is_some()).await?;
        }
        let mut outcome = send_upload(cx, action, device_path, upload, self.checksum == Some(true)).await?;
        outcome.data.skipped = skipped;
        Ok(outcome)
    }
}

pub(super) fn name_as_str(name: &Path) -> Result<&str> {
    name.to_str()
        .filter(|name| !name.contains(RANDOM))
        .ok_or_else(|| Error::invalid(format!("the name {} is not UTF-8, or holds {RANDOM}", shown(name))))
}

/// What to send, and how many entries were left out. Following a link could lead out of an agent's project.
pub(super) fn gather(source: &Path, root: &DevicePath) -> Result<(Upload, usize)> {
    let mut folders = Vec::new();
    let mut files = Vec::new();
    let mut skipped = 0;
    for entry in walkdir::WalkDir::new(source).sort_by_file_name() {
        let unreadable =
            |cause: walkdir::Error| Error::io("read", &PathBuf::from(cause.path().unwrap_or(source)), &cause.into());
        let entry = entry.map_err(unreadable)?;
        let metadata = entry.path().symlink_metadata().map_err(|cause| Error::io("read", entry.path(), &cause))?;
        let mut device_path = root.clone();
        for name in entry.path().strip_prefix(source).unwrap_or(Path::new("")) {
            device_path = device_path.join(name_as_str(name.as_ref())?);
        }
        if metadata.is_dir() {
            folders.push(device_path.path);
        } else if metadata.is_file() {
            files.push((device_path.path, FileSource::at(entry.into_path(), &metadata)));
        } else if entry.depth() == 0 {
            return Err(Error::invalid(format!("{} is neither a file nor a folder", shown(source))));
        } else {
            skipped += 1;
        }
        if folders.len() + files.len() > MOST_FILES {
            return Err(Error::invalid(format!("{} holds more than the limit of {MOST_FILES} files", shown(source))));
        }
    }
    Ok((Upload::new(root.shell.clone(), folders, files), skipped))
}
