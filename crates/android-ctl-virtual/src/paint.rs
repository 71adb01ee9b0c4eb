//! Drawing the display.

use std::{io::Cursor, sync::Mutex};

use android_ctl_support::locked;
use image::{DynamicImage, ImageFormat, RgbImage};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::{
    phone::Phone,
    view::{Area, Kind, MARGIN, View},
    windows::{Layer, Window},
};

type Colour = [u8; 3];

/// How long taking a picture lasts, so that the phone's clock runs while somebody watches the screen.
pub(crate) const PICTURE_MS: u64 = 50;
const PAPER: Colour = [250, 250, 252];
const INK: Colour = [28, 28, 34];
const FAINT: Colour = [140, 142, 152];
const PANEL: Colour = [222, 225, 232];
const ACCENT: Colour = [26, 96, 208];
const HIGHLIGHT: Colour = [255, 170, 0];
const BLACK: Colour = [0, 0, 0];
const HEIGHT: RasterHeight = RasterHeight::Size32;

struct Canvas {
    whole: Area,
    pixels: Vec<u8>,
}

fn draw(phone: &Phone) -> RgbImage {
    let whole = phone.display();
    let mut canvas = Canvas { whole, pixels: vec![0; (whole.right * whole.bottom * 3) as usize] };
    if !phone.asleep {
        for window in phone.windows().iter().rev() {
            canvas.window(phone, window);
        }
    }
    RgbImage::from_raw(whole.right as u32, whole.bottom as u32, canvas.pixels).unwrap_or_default()
}

/// A PNG or a JPEG.
pub(crate) fn scaled(phone: &Phone, longest_side: u32, is_png: bool) -> Vec<u8> {
    // A live view asks for a still screen many times a second, and encoding takes far longer than drawing.
    static LAST: Mutex<Option<(Order, Vec<u8>)>> = Mutex::new(None);
    let format = if is_png { ImageFormat::Png } else { ImageFormat::Jpeg };
    let order = Order { picture: draw(phone), longest_side, format };
    if let Some((_, file)) = locked(&LAST).as_ref().filter(|(last, _)| *last == order) {
        return file.clone();
    }
    let file = order.encoded();
    *locked(&LAST) = Some((order, file.clone()));
    file
}

#[derive(PartialEq)]
struct Order {
    picture: RgbImage,
    longest_side: u32,
    format: ImageFormat,
}

impl Order {
    fn encoded(&self) -> Vec<u8> {
        let mut picture = DynamicImage::from(self.picture.clone());
        let mut file = Cursor::new(Vec::new());
        if self.longest_side < picture.width().max(picture.height()) {
            picture = picture.thumbnail(self.longest_side, self.longest_side);
        }
        // Writing to memory cannot fail.
        _ = picture.write_to(&mut file, self.format);
        file.into_inner()
    }
}

/// As `screencap` writes it: the size, the format, from API level 27 the colour space, and then the pixels.
pub(crate) fn raw(phone: &Phone) -> Vec<u8> {
    let picture = DynamicImage::from(draw(phone)).into_rgba8();
    let header = [picture.width(), picture.height(), 1, 1].map(u32::to_le_bytes);
    [header[..if phone.api() < 27 { 3 } else { 4 }].as_flattened(), picture.as_raw()].concat()
}

impl Canvas {
    fn window(&mut self, phone: &Phone, window: &Window) {
        let area = window.root.area;
        match window.layer {
            _ if window.secure => return self.fill(area, BLACK),
            Layer::Activity | Layer::LockScreen | Layer::Shade => self.fill(area, PAPER),
            Layer::Dialog => {
                self.fill(area.inset(-6, -6), INK);
                self.fill(area, PAPER);
            }
            _ => self.fill(area, PANEL),
        }
        if window.layer == Layer::Keyboard {
            self.keys(area);
        }
        for (view, shown) in window.views() {
            self.view(phone, view, shown, if window.takes_focus() { 0 } else { MARGIN });
        }
    }

    fn keys(&mut self, area: Area) {
        for (row, top) in ["qwertyuiop", "asdfghjkl", "zxcvbnm"].into_iter().zip((area.top + 60..).step_by(200)) {
            for (letter, left) in row.chars().zip(((area.right - row.len() as i32 * 104) / 2..).step_by(104)) {
                let key = Area::new(left, top, left + 104, top + 200).inset(8, 16);
                self.fill(key, PAPER);
                self.text(&letter.to_string(), key.inset(30, 0), key, INK, 3);
            }
        }
    }

    fn view(&mut self, phone: &Phone, view: &View, shown: Area, padding: i32) {
        let area = view.area;
        let mut fill = |part: Area, colour| {
            if let Some(part) = part.intersection(shown) {
                self.fill(part, colour);
            }
        };
        let is_focused = phone.focus.as_ref() == Some(&view.key);
        match view.kind {
            Kind::Title => self.text(&view.text, area, shown, INK, 4),
            Kind::Text => self.text(&view.text, area.inset(padding, 0), shown, INK, 3),
            Kind::Button => {
                fill(area, HIGHLIGHT);
                fill(if is_focused { area.inset(10, 10) } else { area }, if view.disabled { FAINT } else { ACCENT });
                let spare = area.right - area.left - view.text.chars().count() as i32 * glyph_width(3);
                self.text(&view.text, area.inset(spare.max(0) / 2, 0), shown, PAPER, 3);
            }
            Kind::Field(_) => {
                fill(area, if is_focused { ACCENT } else { FAINT });
                fill(area.inset(4, 4), PAPER);
                let colour = if phone.text(&view.key).is_empty() { FAINT } else { INK };
                self.text(&phone.shown_text(view), area.inset(24, 0), shown, colour, 3);
            }
            Kind::Switch(is_on) => {
                let track = area.inset(6, 32);
                fill(track, if is_on { ACCENT } else { FAINT });
                let left = if is_on { track.right - 62 } else { track.left };
                fill(Area { left, right: left + 62, ..track }.inset(8, 8), PAPER);
            }
            Kind::Layout if view.is_clickable() => {
                fill(Area { top: area.bottom - 3, ..area }, if is_focused { HIGHLIGHT } else { PANEL })
            }
            Kind::Layout | Kind::List(_) => {}
        }
    }

    fn offset(&self, x: i32, y: i32) -> usize {
        ((y * self.whole.right + x) * 3) as usize
    }

    fn fill(&mut self, area: Area, colour: Colour) {
        let Some(area) = area.intersection(self.whole) else { return };
        let row = colour.repeat((area.right - area.left) as usize);
        for y in area.top..area.bottom {
            let start = self.offset(area.left, y);
            self.pixels[start..start + row.len()].copy_from_slice(&row);
        }
    }

    /// One line, at `halves` halves of the font's size.
    fn text(&mut self, text: &str, area: Area, clip: Area, colour: Colour, halves: i32) {
        let (width, height) = (glyph_width(halves), HEIGHT.val() as i32 * halves / 2);
        let top = area.center().1 - height / 2;
        for (character, left) in text.chars().zip((area.left..clip.right).step_by(width as usize)) {
            let raster = |character| get_raster(character, FontWeight::Regular, HEIGHT);
            let cell = Area::new(left, top, left + width, top + height)
                .intersection(clip)
                .and_then(|cell| cell.intersection(self.whole));
            let (Some(glyph), Some(cell)) = (raster(character).or_else(|| raster('*')), cell) else { continue };
            for (x, y) in (cell.top..cell.bottom).flat_map(|y| (cell.left..cell.right).map(move |x| (x, y))) {
                let sample = |dx, dy| {
                    glyph.pixel((((x - left) * 2 + dx) / halves) as usize, (((y - top) * 2 + dy) / halves) as usize)
                };
                let samples = [sample(0, 0), sample(1, 0), sample(0, 1), sample(1, 1)];
                let ink = samples.into_iter().flatten().map(i32::from).sum::<i32>() / 4;
                let start = self.offset(x, y);
                for (pixel, channel) in self.pixels[start..start + 3].iter_mut().zip(colour) {
                    *pixel = (i32::from(*pixel) + (i32::from(channel) - i32::from(*pixel)) * ink / 255) as u8;
                }
            }
        }
    }
}

fn glyph_width(halves: i32) -> i32 {
    get_raster_width(FontWeight::Regular, HEIGHT) as i32 * halves / 2
}
