//! `screencap`.

use crate::{
    backend::{Command, Output},
    types::{Code, Error, Result, Size},
};

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// Width, height and format, and from API 27 the colour space.
const RAW_HEADERS: [usize; 2] = [12, 16];
const RGBA_8888: u32 = 1;
const RGBX_8888: u32 = 2;

/// A picture of a whole display.
#[cfg_attr(not(feature = "pictures"), allow(dead_code))]
pub(crate) enum Capture {
    Encoded {
        bytes: Vec<u8>,
        may_be_scaled: bool,
    },
    /// Four bytes for each pixel: red, green, blue and one that means nothing.
    Raw {
        pixels: Vec<u8>,
        width: u32,
        height: u32,
    },
}

/// With no panel it takes the first, which on a folded phone is the dark inner one.
pub(crate) fn command(is_raw: bool, panel: Option<u64>) -> Command {
    Command::new("screencap").option("-d", panel).args((!is_raw).then_some("-p"))
}

pub(crate) fn panels() -> Command {
    Command::new("dumpsys").arg("display")
}

/// The panel that shows the default display, from its viewport.
pub(crate) fn default_panel(dump: &str) -> Option<u64> {
    super::number_after(dump, " displayId=0, uniqueId='local:")
}

/// Whether it may be a picture of another panel than the one that shows a display of this size.
pub(crate) fn is_in_doubt(output: &Output, display: Option<Size>) -> bool {
    let png = memchr::memmem::find(&output.stdout, PNG_SIGNATURE);
    let size = raw_layout(&output.stdout)
        .map(|(_, width, height)| (width, height))
        .or_else(|| png_size(&output.stdout[png?..]));
    let size = size.and_then(|(width, height)| Size::checked(width.try_into().ok()?, height.try_into().ok()?));
    output.stderr.contains("Multiple displays")
        || png.is_some_and(|start| output.stdout[..start].starts_with(b"[Warning] Multiple displays"))
        || size.zip(display).is_some_and(|(size, display)| !size.has_shape_of(display))
}

/// A PNG comes without the warning that a device with several displays may print before it.
pub(crate) fn frame(mut output: Output) -> Result<Capture> {
    if let Some((header, width, height)) = raw_layout(&output.stdout) {
        output.stdout.drain(..header);
        return Ok(Capture::Raw { pixels: output.stdout, width, height });
    }
    match memchr::memmem::find(&output.stdout, PNG_SIGNATURE) {
        Some(start) => Ok(Capture::Encoded { bytes: output.stdout.split_off(start), may_be_scaled: false }),
        None if output.stdout.is_empty() && output.stderr.trim().is_empty() => {
            Err(Error::new(Code::UnreadableScreen, "`screencap` gave no picture and no reason")
                .with_hint("Android does that while protected content is showing; the outline may still work"))
        }
        None => Err(super::failure("screencap", &output)),
    }
}

/// A PNG's first chunk starts with its width and height.
fn png_size(png: &[u8]) -> Option<(u32, u32)> {
    let [width, height] = png.get(16..)?.as_chunks().0.first_chunk()?.map(u32::from_be_bytes);
    Some((width, height))
}

/// The length of the header, and the size, of a whole frame in the usual format.
fn raw_layout(bytes: &[u8]) -> Option<(usize, u32, u32)> {
    let [width, height, format] = bytes.as_chunks().0.first_chunk()?.map(u32::from_le_bytes);
    let header = bytes.len().checked_sub((width as usize).checked_mul(height as usize)?.checked_mul(4)?)?;
    (RAW_HEADERS.contains(&header) && [RGBA_8888, RGBX_8888].contains(&format)).then_some((header, width, height))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_raw_frame_has_either_header_and_must_be_whole_and_in_a_known_format() {
        let last_pixel = |words: &[u32]| {
            let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
            match frame(Output::new(bytes, "", 0)) {
                Ok(Capture::Raw { pixels, .. }) => pixels.last_chunk::<4>().copied(),
                _ => None,
            }
        };
        assert_eq!([last_pixel(&[2, 1, 1, 7, 9]), last_pixel(&[2, 1, 2, 1, 7, 9])], [Some([9, 0, 0, 0]); 2]);
        assert_eq!([&[2, 1, 1, 7][..], &[2, 1, 0x2b, 1, 7, 9], &[u32::MAX, u32::MAX, 1]].map(last_pixel), [None; 3]);
    }
}
