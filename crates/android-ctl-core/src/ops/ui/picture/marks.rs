//! Drawing refs on a picture.

use image::{Rgba, RgbaImage};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::types::Rect;

/// Dark enough for white text, and different enough that a tag can be matched to its frame.
const COLOURS: [[u8; 3]; 4] = [[200, 0, 90], [0, 90, 210], [0, 120, 60], [170, 70, 0]];
const FRAME: i32 = 2;
const HEIGHT: RasterHeight = RasterHeight::Size20;

pub(super) fn draw<'a>(picture: &mut RgbaImage, marks: impl Iterator<Item = (&'a str, Rect)>) {
    let marks: Vec<_> = marks.filter(|(_, bounds)| !bounds.is_empty()).zip(COLOURS.into_iter().cycle()).collect();
    for ((_, bounds), colour) in &marks {
        let Rect { left, top, right, bottom } = *bounds;
        let edges = [
            Rect { bottom: top + FRAME, ..*bounds },
            Rect { top: bottom - FRAME, ..*bounds },
            Rect { right: left + FRAME, ..*bounds },
            Rect { left: right - FRAME, ..*bounds },
        ];
        for edge in edges {
            paint(picture, edge, |_, _| *colour);
        }
    }
    // After every frame, so that none crosses a tag.
    for ((name, bounds), colour) in marks {
        tag(picture, name, bounds, colour);
    }
}

/// In the top right corner, since labels mostly start on the left.
fn tag(picture: &mut RgbaImage, name: &str, bounds: Rect, colour: [u8; 3]) {
    let (width, height) = (get_raster_width(FontWeight::Bold, HEIGHT) as i32, HEIGHT.val() as i32);
    let start = (bounds.right - width * name.len() as i32).max(0);
    let top = bounds.top.min(picture.height() as i32 - height);
    let glyphs = name.chars().filter_map(|c| get_raster(c, FontWeight::Bold, HEIGHT));
    for (glyph, left) in glyphs.zip((start..).step_by(width as usize)) {
        paint(picture, Rect { left, top, right: left + width, bottom: top + height }, |x, y| {
            let ink = u16::from(glyph.pixel(x, y).unwrap_or(0));
            colour.map(|channel| channel + (u16::from(255 - channel) * ink / 255) as u8)
        });
    }
}

fn paint(picture: &mut RgbaImage, area: Rect, colour_at: impl Fn(usize, usize) -> [u8; 3]) {
    for (row, y) in (area.top..area.bottom).enumerate() {
        for (column, x) in (area.left..area.right).enumerate() {
            if let Some(pixel) = picture.get_pixel_mut_checked(x as u32, y as u32) {
                let [red, green, blue] = colour_at(column, row);
                *pixel = Rgba([red, green, blue, 255]);
            }
        }
    }
}
