//! Screenshots.

mod capture;
mod compare;
mod difference;
mod expect;
mod frames;
mod mapping;
#[cfg(feature = "pictures")]
mod marks;
mod options;
#[cfg(feature = "pictures")]
mod render;
#[cfg(not(feature = "pictures"))]
mod render {
    use super::{Mapping, RenderOptions};
    use crate::{
        android::screencap::Capture,
        types::{Error, Image, Result},
    };

    pub(super) enum Decoded {}

    pub(super) fn decode(_: Capture) -> Result<Decoded> {
        Err(Error::needs_feature("taking a picture", "pictures"))
    }

    pub(super) fn render(frame: Decoded, _: &RenderOptions) -> Result<(Image, Mapping)> {
        match frame {}
    }
}

use std::{path::PathBuf, time::Duration};

use schemars::JsonSchema;
use serde::Serialize;

use self::{capture::Captured, mapping::ScreenAtCapture, options::RenderOptions};
pub(crate) use self::{
    capture::{check_capturable, small_picture},
    mapping::Mapping,
};
pub use self::{
    compare::{Comparison, Mismatch},
    difference::{CompareScreenshots, Difference},
    expect::{ExpectScreenshot, Likeness},
    frames::{FollowScreen, FrameCount},
};
use super::driver::Ui;
pub use crate::types::Frame;
use crate::{
    engine::{Context, Operation, SavedFile, operation},
    host_files::Destination,
    screen::Selector,
    types::{Category, Error, Image, ImageFormat, Info, Outcome, Rect, Report, Result, Risk},
};

/// Legible, and about a thousand tokens for a model.
const AGENT_SIZE: u32 = 1280;
/// Model APIs refuse a side of 2000 px in a conversation with many images.
const AGENT_LARGEST_SIZE: u32 = 1999;
/// In Base64, this is still under the 1 MiB that some clients allow a reply.
const AGENT_LARGEST_FILE: usize = 750_000;
/// `uiautomator` takes over ten seconds to give up on a moving screen, which is when a picture is wanted most.
const LONGEST_READ: Duration = Duration::from_secs(6);

/// A screenshot.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Picture {
    /// The picture itself.
    pub image: Image,
    /// The part of the screen that it shows, in screen pixels.
    pub area: Rect,
    /// Where it was saved.
    pub file: Option<SavedFile>,
    /// The lines of the outline for the refs that are marked on it.
    pub outline: Option<String>,
}

impl Report for Picture {
    fn text(&self) -> String {
        let mut text = format!("{} picture", self.image.size);
        if let Some(file) = &self.file {
            text += &format!(", {}", file.text());
        }
        if self.area != self.image.size.rect() {
            text += &format!("\nit shows {} of the screen; as a target, a point of it is image:X,Y", self.area);
        }
        if let Some(outline) = &self.outline {
            text += &format!("\n{outline}");
        }
        text
    }

    fn image(&self) -> Option<&Image> {
        Some(&self.image)
    }
}

operation! {
    /// Take a picture of the screen.
    ///
    /// A point in it can be the target of an action as image:X,Y, however it was scaled or cropped, while the
    /// screen shows the same. For an agent the default is a JPEG of 1280 px, and it is always under 2000 px and 1 MiB.
    ///
    /// Keywords: screencap, capture screen, take picture, grab screen, image, png, screen shot, screen grab, take photo
    /// screen, looks.
    Screenshot as screenshot {}
    optional {
        /// A new file to save it in.
        out: PathBuf,
        /// Crop to this element.
        target: String,
        /// Draw each control's ref on it.
        marks: bool,
        /// Longest side, in pixels.
        max_size: u32,
        /// Default: as the file's name says.
        image_format: ImageFormat,
        /// Replace an existing file.
        force: bool,
    }
}

impl Screenshot {
    fn format(&self, for_agent: bool) -> Result<ImageFormat> {
        let extension =
            self.out.as_deref().map(|path| path.extension().unwrap_or_default().to_string_lossy().to_lowercase());
        let named = match extension.as_deref() {
            None => None,
            Some("png") => Some(ImageFormat::Png),
            Some("jpg" | "jpeg") => Some(ImageFormat::Jpeg),
            Some(_) => return Err(Error::invalid("the name in `out` must end in .png, .jpg or .jpeg")),
        };
        if named.zip(self.image_format).is_some_and(|(named, asked)| named != asked) {
            return Err(Error::invalid("`image_format` and the name in `out` disagree"));
        }
        Ok(named.or(self.image_format).unwrap_or(if for_agent { ImageFormat::Jpeg } else { ImageFormat::Png }))
    }

    fn render_options(&self, for_agent: bool) -> Result<RenderOptions> {
        let (longest_side, largest_file) = if for_agent {
            (self.max_size.unwrap_or(AGENT_SIZE).min(AGENT_LARGEST_SIZE), AGENT_LARGEST_FILE)
        } else {
            (self.max_size.unwrap_or(u32::MAX), usize::MAX)
        };
        Ok(RenderOptions { largest_file, ..RenderOptions::new(self.format(for_agent)?, longest_side)? })
    }
}

impl Operation for Screenshot {
    type Output = Picture;
    const INFO: Info = Info::new("screenshot", Category::Screen, Risk::Read).positional(1).featured().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Picture>> {
        let mut options = self.render_options(cx.policy().is_agent())?;
        let selector = self.target.as_deref().map(Selector::parse).transpose()?;
        let destination = self
            .out
            .as_deref()
            .map(|out| Destination::check(cx.policy(), out, self.force == Some(true)))
            .transpose()?;
        let ui = Ui::reading(cx);
        let marks = self.marks == Some(true);
        let mut outline = None;
        // `image:X,Y` means the last picture that the caller saw.
        let is_remembered = !cx.is_dry_run() && !cx.is_a_step();
        let shown = if marks || selector.is_some() {
            let (state, within) = ui.read_until(|state| selector.as_ref().map(|s| state.locate(s)).transpose()).await?;
            let screen = state.screen()?;
            options.crop = within.map(|found| screen.describe_exactly(found).bounds);
            if marks {
                let mut controls = screen.part(within, true);
                // A frame drawn on the keyboard would invite a tap there.
                controls.retain(|control| !control.covered && !state.is_under_another_window(control.bounds));
                options.marks = controls
                    .iter()
                    .filter(|e| e.role.is_control())
                    .filter_map(|e| Some((e.reference.clone()?, e.bounds)))
                    .collect();
                outline = Some(screen.outline_of(&controls, false));
            }
            Some(ScreenAtCapture::of(&state))
        } else if is_remembered {
            // The read comes first: if the page changes in between, the picture's points are refused.
            Ui::reading(&cx.within(LONGEST_READ)).read_screen().await.ok().map(|state| ScreenAtCapture::of(&state))
        } else {
            None
        };
        let Captured { image, mapping, is_blacked_out } = ui.capture(options).await?;
        let mapping = Mapping { shown, ..mapping };
        let hint = is_blacked_out.then(|| "the status bar and other apps' windows are blacked out".to_owned());

        let mut file = None;
        if !cx.is_dry_run() {
            file = destination.map(|destination| SavedFile::write(cx, destination, image.bytes())).transpose()?;
        }
        if is_remembered {
            cx.in_turn(async { mapping.remember(cx) }).await?;
        }
        Ok(Outcome { hint, ..Outcome::observed(Picture { image, area: mapping.area, file, outline }) })
    }
}
