//! The `package` of a source `AndroidManifest.xml`.

use std::path::Path;

use android_ctl_support::text::excerpt;
use quick_xml::{Reader, events::Event};

use super::{Candidate, files};
use crate::types::Result;

pub(super) fn app(folder: &Path) -> Result<Option<Candidate>> {
    let Some(file) = files::first_in(folder, ["src/main/AndroidManifest.xml", "AndroidManifest.xml"]) else {
        return Ok(None);
    };
    let text = files::read(&file)?;
    let malformed = |cause: String| files::refusal(&file, &format!("is not well-formed XML: {}", excerpt(&cause)));
    let mut reader = Reader::from_str(&text);
    loop {
        let before = usize::try_from(reader.buffer_position()).ok().and_then(|end| text.get(..end));
        match reader.read_event().map_err(|cause| malformed(cause.to_string()))? {
            Event::Start(tag) | Event::Empty(tag) => {
                let package = tag.try_get_attribute("package").map_err(|cause| malformed(cause.to_string()))?;
                let line = before.map(|before| before.split('\n').count());
                return Ok(package.map(|package| Candidate::new("manifest", &file, line, Some(package.value.into()))));
            }
            Event::Eof => return Ok(None),
            _ => {}
        }
    }
}
