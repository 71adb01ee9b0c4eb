//! Reading a debuggable app's own files whole, for operations that make sense of them.

use android_ctl_support::text::quoted;

use super::{DevicePath, FileInfo, FileKind};
use crate::{
    android::toybox,
    engine::Context,
    types::{Error, Result, render::size},
};

const LARGEST: u64 = 64 << 20;

/// One app's private folder, under the same rules as `read_file`.
pub struct AppFiles<'a> {
    cx: &'a Context,
    folder: DevicePath,
}

impl<'a> AppFiles<'a> {
    /// Without root, the app must be debuggable.
    pub async fn open(cx: &'a Context, package: &str) -> Result<Self> {
        let folder = DevicePath::to_read(cx, ".", Some(package)).await?;
        folder.require(cx).await?;
        Ok(Self { cx, folder })
    }

    fn inside(&self, path: &str) -> Result<DevicePath> {
        if path.starts_with('/') || path.split('/').any(|name| name == "..") {
            return Err(Error::invalid(format!("{} does not start at the app's folder, or leaves it", quoted(path))));
        }
        Ok(self.folder.join(path))
    }

    /// The names of the files in one of its folders, which need not exist.
    pub async fn list(&self, folder: &str) -> Result<Vec<String>> {
        let folder = self.inside(folder)?;
        if folder.find(self.cx).await?.is_none() {
            return Ok(Vec::new());
        }
        let files = folder.below(self.cx, Some(1)).await?.0.into_iter().filter(|file| file.kind == FileKind::File);
        Ok(files.filter_map(|file| Some(file.path.rsplit('/').next()?.to_owned())).collect())
    }

    /// A file of at most 64 MiB.
    pub async fn read(&self, path: &str) -> Result<Vec<u8>> {
        let file = self.inside(path)?;
        match file.require(self.cx).await? {
            FileInfo { kind: FileKind::File, bytes: Some(..=LARGEST), .. } => {}
            _ => return Err(Error::invalid(format!("{} is not a file of at most {}", quoted(path), size(LARGEST)))),
        }
        let output = self.cx.query_apart(file.shell.read(&file.path, 0)).await?;
        toybox::check(&file.path, &output).map(|()| output.stdout)
    }
}
