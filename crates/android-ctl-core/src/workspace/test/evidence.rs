//! What is saved of a device when a test fails.

use std::path::{Path, PathBuf};

use super::Test;
use crate::{
    engine::catalog::CallOptions,
    host_files::write_file,
    types::{ImageFormat, Report, Result},
};

const LOG_LINES: u32 = 200;

/// One piece of evidence.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Attachment {
    /// `screenshot`, `outline`, `log` or `problems`.
    pub name: &'static str,
    /// Its file, or why there is none.
    pub file: Result<PathBuf>,
}

impl Test {
    /// Saves a screenshot, the outline, the end of the log and any crashes in `folder`, in place of an earlier run's.
    pub async fn save_evidence(&self, folder: &Path, options: &CallOptions) -> Vec<Attachment> {
        let text = |text: String| self.session.masked(&format!("{text}\n")).into_bytes();
        let save = |name, extension: &str, content: Result<Vec<u8>>| {
            let path = folder.join(format!("{name}.{extension}"));
            _ = std::fs::remove_file(&path);
            Attachment { name, file: content.and_then(|bytes| write_file(&path, true, &bytes)).map(|()| path) }
        };
        let picture = self.device.screenshot().image_format(ImageFormat::Png).on_behalf_of(options).await;
        // Each further read would wait for a device that has gone.
        let lost = picture.as_ref().err().filter(|error| error.is_link_failure()).cloned();
        let mut all = vec![save("screenshot", "png", picture.map(|taken| taken.data.image.bytes().to_vec()))];
        let (outline, log) = match lost {
            Some(error) => (Err(error.clone()), Err(error)),
            None => (
                self.device.screen().on_behalf_of(options).await.map(|read| read.data.text()),
                self.device.logs().limit(LOG_LINES).on_behalf_of(options).await.map(|read| read.data.text()),
            ),
        };
        all.extend([save("outline", "txt", outline.map(text)), save("log", "txt", log.map(text))]);
        if self.problems.is_empty() {
            _ = std::fs::remove_file(folder.join("problems.txt"));
        } else {
            all.push(save("problems", "txt", Ok(text(self.problems.join("\n")))));
        }
        all
    }
}
