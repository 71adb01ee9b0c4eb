//! `screencap`.

use image::RgbaImage;

use crate::{
    Code, Error, Result,
    backend::{Command, Output},
};

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// Width, height and format, and from API 27 the colour space.
const RAW_HEADERS: [usize; 2] = [12, 16];
const RGBA_8888: u32 = 1;
const RGBX_8888: u32 = 2;

/// A picture of a whole display.
pub(crate) enum Frame {
    Encoded { bytes: Vec<u8>, may_be_scaled: bool },
    Raw(RgbaImage),
}

pub(crate) fn command(is_raw: bool) -> Command {
    Command::new("screencap").args((!is_raw).then_some("-p"))
}

/// A PNG comes without the warning that a device with several displays may print before it.
pub(crate) fn frame(mut output: Output) -> Result<Frame> {
    if let Some((header, width, height)) = raw_layout(&output.stdout) {
        output.stdout.drain(..header);
        if let Some(pixels) = RgbaImage::from_raw(width, height, std::mem::take(&mut output.stdout)) {
            return Ok(Frame::Raw(pixels));
        }
    }
    match memchr::memmem::find(&output.stdout, PNG_SIGNATURE) {
        Some(start) => Ok(Frame::Encoded { bytes: output.stdout.split_off(start), may_be_scaled: false }),
        None if output.stdout.is_empty() && output.stderr.trim().is_empty() => {
            Err(Error::new(Code::UnreadableScreen, "`screencap` gave no picture and no reason")
                .with_hint("Android does that while protected content is showing; the outline may still work"))
        }
        None => Err(super::failure("screencap", &output)),
    }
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
                Ok(Frame::Raw(pixels)) => Some(pixels[(1, 0)].0),
                _ => None,
            }
        };
        assert_eq!([last_pixel(&[2, 1, 1, 7, 9]), last_pixel(&[2, 1, 2, 1, 7, 9])], [Some([9, 0, 0, 0]); 2]);
        assert_eq!([&[2, 1, 1, 7][..], &[2, 1, 0x2b, 1, 7, 9], &[u32::MAX, u32::MAX, 1]].map(last_pixel), [None; 3]);
    }
}
