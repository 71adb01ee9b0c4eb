//! Listing and reading files.

use android_ctl_support::text::{barred, quoted};
use base64::{Engine, prelude::BASE64_STANDARD};

use super::{DevicePath, FileInfo, FileKind};
use crate::{
    android::toybox,
    engine::{Context, Operation, operation},
    types::{Category, Error, Info, Listing, Outcome, Report, Result, Risk, record},
};

const DEFAULT_READ: u32 = 16 * 1024;
const LARGEST_READ: u32 = 1 << 20;

const fn reading(name: &'static str) -> Info {
    Info::new(name, Category::Files, Risk::Read).positional(1)
}

impl Report for FileInfo {}

operation! {
    /// List a folder on the device.
    ///
    /// Keywords: ls, dir, directory, folder, browse files, folder contents, sdcard.
    ListFiles as list_files {
        /// Such as /sdcard/Download; with `package`, such as `.` or `files`.
        path: String,
    }
    optional {
        /// The app whose own files are meant. Without root, it must be debuggable.
        package: String,
        /// List its folders too, all the way down.
        recursive: bool,
        /// Default: 200.
        limit: u32,
    }
}

impl Operation for ListFiles {
    type Output = Listing<FileInfo>;
    const INFO: Info = reading("list_files").keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        let device_path = DevicePath::to_read(cx, &self.path, self.package.as_deref()).await?;
        let (files, hidden) = match device_path.require(cx).await? {
            FileInfo { kind: FileKind::Folder, .. } => {
                device_path.below(cx, (self.recursive != Some(true)).then_some(1)).await?
            }
            file => (vec![file], None),
        };
        Ok(Outcome { hint: hidden.map(|why| why.to_string()), ..Outcome::observed(Listing::first(files, self.limit)) })
    }
}

operation! {
    /// Show a file's kind, size, owner and time.
    ///
    /// Keywords: file size, file exists, file info, modified.
    Stat as stat {
        /// On the device.
        path: String,
    }
    optional {
        /// The app whose own files are meant. Without root, it must be debuggable.
        package: String,
    }
}

impl Operation for Stat {
    type Output = FileInfo;
    const INFO: Info = reading("stat").keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<FileInfo>> {
        let device_path = DevicePath::to_read(cx, &self.path, self.package.as_deref()).await?;
        let [file, link] = cx
            .query([device_path.shell.stat(&device_path.path), device_path.shell.link_target(&device_path.path)])
            .await?;
        let file = device_path.read_stat(&file)?.ok_or_else(|| device_path.missing())?;
        Ok(Outcome::observed(FileInfo { target: link.text().strip_suffix('\n').map(str::to_owned), ..file }))
    }
}

operation! {
    /// Read part of a file on the device. For all of a large one, use pull.
    ///
    /// Keywords: cat, file contents, view file, show file, print file.
    ReadFile as read_file {
        /// On the device.
        path: String,
    }
    optional {
        /// The app whose own files are meant. Without root, it must be debuggable.
        package: String,
        /// The byte to start at.
        offset: u32,
        /// How many bytes, up to 1048576. Default: 16384.
        limit: u32,
    }
}

record! {
    /// Part of a file.
    FileContent {
        /// The bytes, if they are UTF-8 text.
        text: Option<String>,
        /// Otherwise the bytes in Base64.
        base64: Option<String>,
        /// The `offset` for the rest, if there is more.
        next_offset: Option<u64>,
    }
}

impl Report for FileContent {
    fn text(&self) -> String {
        let content = match (&self.text, &self.base64) {
            (Some(text), _) if text.is_empty() => "there are no bytes to read".to_owned(),
            (Some(text), _) => barred(text),
            (None, bytes) => format!("base64: {}", bytes.as_deref().unwrap_or_default()),
        };
        match self.next_offset {
            Some(next) => format!("{content}\nthere is more from offset {next}"),
            None => content,
        }
    }
}

impl Operation for ReadFile {
    type Output = FileContent;
    const INFO: Info = reading("read_file").keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<FileContent>> {
        let offset = u64::from(self.offset.unwrap_or(0));
        let limit = self.limit.unwrap_or(DEFAULT_READ);
        if !(4..=LARGEST_READ).contains(&limit) {
            return Err(Error::invalid(format!("`limit` must be from 4 to {LARGEST_READ}"))
                .with_hint("pull copies a file of any size"));
        }
        let device_path = DevicePath::to_read(cx, &self.path, self.package.as_deref()).await?;
        // Reading a pipe or a device node can take from it what another program was waiting for.
        if device_path.require(cx).await?.kind != FileKind::File {
            return Err(Error::invalid(format!("{} is not a regular file", quoted(&device_path.path))));
        }
        let mut stream = cx.watch(device_path.shell.read(&device_path.path, offset)).await?;
        let mut bytes = Vec::new();
        let limit = limit as usize;
        while bytes.len() <= limit {
            match stream.bytes().await? {
                Some(more) => bytes.extend(more),
                None => {
                    toybox::check(&device_path.path, &stream.ending())?;
                    break;
                }
            }
        }
        let has_more = bytes.len() > limit;
        bytes.truncate(limit);
        // A character that the limit cut in two belongs to the next part.
        if let Some(cut) = str::from_utf8(&bytes).err().filter(|error| has_more && error.error_len().is_none()) {
            bytes.truncate(cut.valid_up_to());
        }
        let text = str::from_utf8(&bytes).ok().filter(|text| !text.contains('\0')).map(str::to_owned);
        let base64 = text.is_none().then(|| BASE64_STANDARD.encode(&bytes));
        Ok(Outcome::observed(FileContent {
            text,
            base64,
            next_offset: has_more.then_some(offset + bytes.len() as u64),
        }))
    }
}
