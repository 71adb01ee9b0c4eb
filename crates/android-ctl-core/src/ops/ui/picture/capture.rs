//! Taking a picture that shows only what the caller may see.

use android_ctl_support::text::word;

use super::{Mapping, options::RenderOptions, render};
use crate::{
    android::windows::WindowState,
    engine::Context,
    ops::ui::{driver::Ui, route::PictureRequest},
    types::{Code, Error, Image, ImageFormat, Result, Size, blocking},
};

pub(super) struct Captured {
    pub(super) image: Image,
    pub(super) mapping: Mapping,
    pub(super) is_blacked_out: bool,
}

impl Ui<'_> {
    pub(super) async fn capture(&self, mut options: RenderOptions) -> Result<Captured> {
        let cx = self.cx;
        let display = self.read_options.display;
        let is_scoped = cx.policy().apps().is_some();
        // Windows come and go while the picture is taken, so what is foreign before or after is left out.
        if is_scoped {
            let before = self.windows().await?;
            if before.awake != Some(false) {
                options.hidden = before.foreign_areas(cx.policy())?;
            }
        }
        let format = match options.crop {
            Some(_) => None,
            None if options.marks.is_empty() && !is_scoped => Some(options.format),
            // Drawing on a JPEG would encode it twice.
            None => Some(ImageFormat::Png),
        };
        let request = format.map(|format| PictureRequest { format, longest_side: options.longest_side });
        let take = async || {
            let (windows, frame) = self.router.with_fallback(|route| route.picture(cx, display, request)).await?;
            Ok::<_, Error>((windows, blocking(move || render::decode(frame?)).await))
        };
        let (mut windows, mut frame) = take().await?;
        if let Err(refusal) = &frame
            && check_capturable(&windows).is_ok()
            && display == 0
            && self.router.fall_back_to_shell(refusal)
        {
            (windows, frame) = take().await?;
        }
        if windows.awake != Some(false) {
            options.hidden.extend(windows.foreign_areas(cx.policy())?);
        }
        check_capturable(&windows)?;
        let frame = frame?;
        let is_blacked_out = !options.hidden.is_empty();
        self.router.note_success();
        options.display = windows.display;
        let (image, mapping) = blocking(move || render::render(frame, &options)).await?;
        Ok(Captured { image, mapping, is_blacked_out })
    }
}

/// A JPEG, and the size of the display. Unlike a screenshot, it does not become the one that `image:X,Y` means.
pub(crate) async fn small_picture(cx: &Context, longest_side: u32) -> Result<(Image, Size)> {
    let captured = Ui::reading(cx).capture(RenderOptions::new(ImageFormat::Jpeg, longest_side)?).await?;
    Ok((captured.image, captured.mapping.display))
}

/// Fails if the screen is off or the window is secure. Android would give a black picture, and no reason.
pub(crate) fn check_capturable(windows: &WindowState) -> Result<()> {
    if windows.awake == Some(false) {
        return Err(Error::new(Code::Locked, "the screen is off").with_hint("press the key `wakeup`"));
    }
    if !windows.is_secure() {
        return Ok(());
    }
    let owner = windows.focused_package().map_or("the app".into(), word);
    Err(Error::new(Code::SecureWindow, format!("capture is blocked: {owner} has marked its window as secure"))
        .with_hint("the outline from `screen` still works"))
}
