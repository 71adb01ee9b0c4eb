//! Comparing a screenshot with its reference.

use crate::types::{Rect, Result};

pub(super) const LARGEST_FILE: u64 = 64 << 20;

/// How alike two pictures must be.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Comparison {
    /// The percentage of the pixels that must match.
    pub threshold: f64,
    /// The distance between two colours that counts as none, where 1 is that from black to white.
    pub tolerance: f64,
    /// The areas that do not count, in the pictures' own pixels.
    pub masks: Vec<Rect>,
}

/// How two pictures differ.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Mismatch {
    /// In words.
    pub reason: String,
    /// If they have one size: a PNG of the actual picture, faded, with what differs in red and what is masked in blue.
    pub diff: Option<Vec<u8>>,
    /// If they have one size: the percentage that matches, and the smallest area that holds what does not.
    pub extent: Option<(f64, Rect)>,
}

impl Comparison {
    /// With no masks.
    pub fn new(threshold: f64, tolerance: f64) -> Self {
        Self { threshold, tolerance, masks: Vec::new() }
    }

    /// Compares two PNG or JPEG files. `None` if they are alike enough.
    pub fn mismatch(&self, expected: &[u8], actual: &[u8]) -> Result<Option<Mismatch>> {
        pixels::mismatch(self, expected, actual)
    }
}

#[cfg(not(feature = "pictures"))]
mod pixels {
    use super::{Comparison, Mismatch};
    use crate::types::{Error, Result};

    pub(super) fn mismatch(_: &Comparison, _: &[u8], _: &[u8]) -> Result<Option<Mismatch>> {
        Err(Error::needs_feature("comparing pictures", "pictures"))
    }
}

#[cfg(feature = "pictures")]
mod pixels {
    use std::io::Cursor;

    use image::{ImageFormat, Rgb, RgbImage};

    use super::{Comparison, Mismatch};
    use crate::types::{Error, Point, Rect, Result};

    const DIFFERENT: Rgb<u8> = Rgb([230, 0, 60]);
    const MASKED: Rgb<u8> = Rgb([150, 190, 240]);

    pub(super) fn mismatch(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> Result<Option<Mismatch>> {
        let decode = |what: &str, file: &[u8]| match image::load_from_memory(file) {
            Ok(picture) => Ok(picture.into_rgb8()),
            Err(cause) => Err(Error::invalid(format!("the {what} is no PNG or JPEG: {cause}"))),
        };
        let (expected, mut actual) = (decode("reference", expected)?, decode("screenshot", actual)?);
        if expected.dimensions() != actual.dimensions() {
            let [wanted, got] = [&expected, &actual].map(|picture| format!("{}x{}", picture.width(), picture.height()));
            return Ok(Some(Mismatch {
                reason: format!("the screenshot is {got}, and its reference {wanted}"),
                diff: None,
                extent: None,
            }));
        }
        let percent = mark_differences(comparison, &expected, &mut actual)
            .ok_or_else(|| Error::invalid("the masks cover the whole screenshot"))?;
        if percent >= comparison.threshold {
            return Ok(None);
        }
        // Rounded down, so that a miss never reads as the threshold.
        let percent = (percent * 100.0).floor() / 100.0;
        let mut png = Cursor::new(Vec::new());
        Ok(Some(Mismatch {
            reason: format!("{percent}% of the screenshot matches, and {}% must", comparison.threshold),
            diff: actual.write_to(&mut png, ImageFormat::Png).ok().map(|()| png.into_inner()),
            extent: marked_area(&actual).map(|area| (percent, area)),
        }))
    }

    fn marked_area(marked: &RgbImage) -> Option<Rect> {
        let different = marked.enumerate_pixels().filter(|(.., pixel)| **pixel == DIFFERENT);
        let dots = different.map(|(x, y, _)| Rect {
            left: x as i32,
            top: y as i32,
            right: x as i32 + 1,
            bottom: y as i32 + 1,
        });
        dots.reduce(|a, b| Rect { left: a.left.min(b.left), top: a.top, right: a.right.max(b.right), bottom: b.bottom })
    }

    /// Gives the percentage that is alike, of the pixels that are not masked. `None` if all are.
    fn mark_differences(comparison: &Comparison, expected: &RgbImage, actual: &mut RgbImage) -> Option<f64> {
        let furthest = (3.0 * (255.0 * comparison.tolerance).powi(2)) as i32;
        let mut counted = 0u32;
        let mut alike = 0u32;
        for ((x, y, pixel), wanted) in actual.enumerate_pixels_mut().zip(expected.pixels()) {
            if comparison.masks.iter().any(|mask| mask.contains(Point { x: x as i32, y: y as i32 })) {
                *pixel = MASKED;
                continue;
            }
            let distance: i32 = pixel.0.iter().zip(wanted.0).map(|(a, b)| i32::from(a.abs_diff(b)).pow(2)).sum();
            counted += 1;
            alike += u32::from(distance <= furthest);
            *pixel = if distance <= furthest { Rgb(pixel.0.map(|channel| 192 + channel / 4)) } else { DIFFERENT };
        }
        (counted > 0).then(|| f64::from(alike) * 100.0 / f64::from(counted))
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        #[test]
        fn a_near_colour_is_alike_and_a_masked_pixel_does_not_count() {
            let row = |greys: [u8; 4]| RgbImage::from_fn(4, 1, |x, _| Rgb([greys[x as usize]; 3]));
            let marked = |tolerance, left| {
                let masks = vec![Rect { left, top: 0, right: 4, bottom: 1 }];
                let (comparison, mut actual) =
                    (Comparison { threshold: 0.0, tolerance, masks }, row([0, 125, 126, 255]));
                (mark_differences(&comparison, &row([0, 100, 100, 100]), &mut actual), actual)
            };
            assert_eq!(
                [marked(0.0, 4), marked(0.1, 4), marked(0.1, 2), marked(1.0, 0)].map(|(percent, _)| percent),
                [Some(25.0), Some(50.0), Some(100.0), None]
            );
            let picture = marked(0.1, 3).1;
            assert_eq!([picture[(0, 0)], picture[(2, 0)], picture[(3, 0)]], [Rgb([192; 3]), DIFFERENT, MASKED]);
        }
    }
}
