//! Comparing two pictures of one size.

use android_ctl_core::{Point, Rect};
use image::{Rgb, RgbImage};

const DIFFERENT: Rgb<u8> = Rgb([230, 0, 60]);
const MASKED: Rgb<u8> = Rgb([150, 190, 240]);

pub(super) struct Difference {
    /// Of the pixels that are not masked. `None` if all are.
    pub(super) percent_alike: Option<f64>,
    /// The actual picture, faded, with what differs in red and what is masked in blue.
    pub(super) picture: RgbImage,
}

/// `tolerance` is the distance between two colours that counts as none, where 1 is that from black to white.
pub(super) fn difference(expected: &RgbImage, actual: &RgbImage, tolerance: f64, masks: &[Rect]) -> Difference {
    let furthest = (3.0 * (255.0 * tolerance).powi(2)) as i32;
    let mut picture = actual.clone();
    let mut counted = 0u32;
    let mut alike = 0u32;
    for ((x, y, pixel), wanted) in picture.enumerate_pixels_mut().zip(expected.pixels()) {
        if masks.iter().any(|mask| mask.contains(Point { x: x as i32, y: y as i32 })) {
            *pixel = MASKED;
            continue;
        }
        let distance: i32 = pixel.0.iter().zip(wanted.0).map(|(a, b)| i32::from(a.abs_diff(b)).pow(2)).sum();
        counted += 1;
        alike += u32::from(distance <= furthest);
        *pixel = if distance <= furthest { Rgb(pixel.0.map(|channel| 192 + channel / 4)) } else { DIFFERENT };
    }
    Difference { percent_alike: (counted > 0).then(|| f64::from(alike) * 100.0 / f64::from(counted)), picture }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_colour_is_alike_and_a_masked_pixel_does_not_count() {
        let row = |greys: [u8; 4]| RgbImage::from_fn(4, 1, |x, _| Rgb([greys[x as usize]; 3]));
        let (expected, actual) = (row([0, 100, 100, 100]), row([0, 125, 126, 255]));
        let mask = |left| [Rect { left, top: 0, right: 4, bottom: 1 }];
        let alike = |tolerance, masks: &[Rect]| difference(&expected, &actual, tolerance, masks).percent_alike;
        assert_eq!(
            [alike(0.0, &[]), alike(0.1, &[]), alike(0.1, &mask(2)), alike(1.0, &mask(0))],
            [Some(25.0), Some(50.0), Some(100.0), None]
        );
        let picture = difference(&expected, &actual, 0.1, &mask(3)).picture;
        assert_eq!([picture[(0, 0)], picture[(2, 0)], picture[(3, 0)]], [Rgb([192; 3]), DIFFERENT, MASKED]);
    }
}
