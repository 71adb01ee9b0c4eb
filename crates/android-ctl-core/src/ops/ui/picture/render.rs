//! From the device's frame to the picture that was asked for.

use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer, images};
use image::{DynamicImage, RgbaImage, codecs::png::PngEncoder};
use jpeg_encoder::{ColorType, SamplingFactor};

use super::{
    Mapping,
    mapping::stretch,
    marks,
    options::{RenderOptions, SMALLEST_SIZE},
};
use crate::{
    android::screencap::Capture,
    types::{Code, Error, Image, ImageFormat, Point, Rect, Result, Size},
};

const JPEG_QUALITY: u8 = 80;

fn unusable(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::UnreadableScreen, format!("the device's picture cannot be used: {cause}")).with_hint("try again")
}

pub(super) struct Decoded {
    whole: RgbaImage,
    original: Option<Vec<u8>>,
    may_be_scaled: bool,
}

/// Even what is passed on unchanged is decoded: a picture that was cut short must not be reported as taken.
pub(super) fn decode(frame: Capture) -> Result<Decoded> {
    Ok(match frame {
        Capture::Encoded { bytes, may_be_scaled } => {
            let whole = image::load_from_memory(&bytes).map_err(unusable)?.into_rgba8();
            Decoded { whole, original: Some(bytes), may_be_scaled }
        }
        Capture::Raw { pixels, width, height } => {
            let whole = RgbaImage::from_raw(width, height, pixels).ok_or_else(|| unusable("it is cut short"))?;
            Decoded { whole, original: None, may_be_scaled: false }
        }
    })
}

pub(super) fn render(frame: Decoded, options: &RenderOptions) -> Result<(Image, Mapping)> {
    let Decoded { mut whole, mut original, may_be_scaled } = frame;
    let is_as_requested = |bytes: &mut Vec<u8>| {
        let has_format =
            image::guess_format(bytes).is_ok_and(|found| found.to_mime_type() == options.format.media_type());
        has_format && options.marks.is_empty() && options.hidden.is_empty()
    };
    let captured =
        Size::checked(whole.width() as i32, whole.height() as i32).ok_or_else(|| unusable("it has no size"))?;
    let display = display_size(captured, options.display, may_be_scaled)?;
    for area in &options.hidden {
        black_out(&mut whole, stretch(area.intersection(display.rect()), display.rect(), captured));
    }
    let area = options.crop.map_or(display.rect(), |crop| crop.intersection(display.rect()));
    let source = Some(area).filter(|area| !area.is_empty()).map(|area| stretch(area, display.rect(), captured));
    let source = source
        .filter(|source| !source.is_empty())
        .ok_or_else(|| Error::new(Code::OffScreen, "the element is outside the picture"))?;

    let mut longest = source.width().max(source.height()).unsigned_abs().min(options.longest_side);
    loop {
        let size = fit(source, longest);
        let bytes = if let Some(bytes) = original.take_if(|bytes| size == captured && is_as_requested(bytes)) {
            bytes
        } else {
            let mut picture = resize(&whole, source, size)?;
            marks::draw(
                &mut picture,
                options.marks.iter().map(|(name, bounds)| (name.as_str(), stretch(*bounds, area, size))),
            );
            encode(picture, options.format)?
        };
        if bytes.len() <= options.largest_file || longest <= SMALLEST_SIZE {
            return Ok((
                Image { format: options.format, size, bytes: bytes.into() },
                Mapping { image: size, area, display, shown: None },
            ));
        }
        longest = longest * 3 / 4;
    }
}

/// The size of the display that a capture shows. It fails if the capture cannot be of the `reported` display.
fn display_size(captured: Size, reported: Option<Size>, may_be_scaled: bool) -> Result<Size> {
    let is_wide = |size: Size| size.width > size.height;
    match reported {
        Some(display) if !captured.has_shape_of(display) => {
            Err(unusable(format!("it is {captured}, which is not the shape of the display, {display}"))
                .with_hint("on a foldable, unfold it or use the helper route; `wm size reset` undoes a forced size"))
        }
        Some(display) if is_wide(display) == is_wide(captured) => Ok(display),
        _ if may_be_scaled => Err(unusable("the display has turned")),
        _ => Ok(captured),
    }
}

fn black_out(picture: &mut RgbaImage, area: Rect) {
    let width = area.width().max(0).unsigned_abs();
    let height = area.height().max(0).unsigned_abs();
    let black = RgbaImage::from_pixel(width, height, [0, 0, 0, 255].into());
    image::imageops::replace(picture, &black, area.left.into(), area.top.into());
}

fn fit(source: Rect, longest: u32) -> Size {
    let scale = f64::from(longest) / f64::from(source.width().max(source.height()));
    let corner = Point::nearest(f64::from(source.width()) * scale, f64::from(source.height()) * scale);
    Size { width: corner.x.max(1), height: corner.y.max(1) }
}

fn resize(whole: &RgbaImage, source: Rect, size: Size) -> Result<RgbaImage> {
    let from =
        images::ImageRef::new(whole.width(), whole.height(), whole.as_raw(), PixelType::U8x4).map_err(unusable)?;
    let mut to = images::Image::new(size.width.unsigned_abs(), size.height.unsigned_abs(), PixelType::U8x4);
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::CatmullRom)).use_alpha(false);
    let options = options.crop(source.left.into(), source.top.into(), source.width().into(), source.height().into());
    Resizer::new().resize(&from, &mut to, &options).map_err(unusable)?;
    RgbaImage::from_raw(to.width(), to.height(), to.into_vec()).ok_or_else(|| unusable("it could not be scaled"))
}

fn encode(picture: RgbaImage, format: ImageFormat) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match format {
        ImageFormat::Png => {
            let opaque = DynamicImage::from(picture).into_rgb8();
            opaque.write_with_encoder(PngEncoder::new(&mut bytes)).map_err(unusable)?;
        }
        ImageFormat::Jpeg => {
            let side = |pixels: u32| u16::try_from(pixels).map_err(unusable);
            let mut encoder = jpeg_encoder::Encoder::new(&mut bytes, JPEG_QUALITY);
            // Shared colour samples would blur coloured text.
            encoder.set_sampling_factor(SamplingFactor::R_4_4_4);
            encoder
                .encode(&picture, side(picture.width())?, side(picture.height())?, ColorType::Rgba)
                .map_err(unusable)?;
        }
    }
    Ok(bytes)
}
