//! What is saved of a device when a test fails.

use std::path::{Path, PathBuf};

use super::Test;
use crate::{
    engine::catalog::CallOptions,
    host_files::write_file,
    types::{Code, Error, ImageFormat, Report, Result},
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
        let outline = self.device.screen().on_behalf_of(options).await.map(|read| read.data.text());
        let shows_a_secret = |outline: &String| self.device.options().redactor.known(outline) != *outline;
        let (picture, log) = match &outline {
            // Each further read would wait for a device that has gone.
            Err(lost) if lost.is_lost_device() => (Err(lost.clone()), Err(lost.clone())),
            _ => (
                match outline.as_ref().is_ok_and(shows_a_secret) {
                    true => Err(Error::new(Code::Denied, "the screen shows a secret")),
                    false => self.device.screenshot().image_format(ImageFormat::Png).on_behalf_of(options).await,
                },
                self.device.logs().limit(LOG_LINES).on_behalf_of(options).await.map(|read| read.data.text()),
            ),
        };
        let mut all = vec![
            save("screenshot", "png", picture.map(|taken| taken.data.image.bytes().to_vec())),
            save("outline", "txt", outline.map(text)),
            save("log", "txt", log.map(text)),
        ];
        if self.problems.is_empty() {
            _ = std::fs::remove_file(folder.join("problems.txt"));
        } else {
            all.push(save("problems", "txt", Ok(text(self.problems.join("\n")))));
        }
        all
    }
}
