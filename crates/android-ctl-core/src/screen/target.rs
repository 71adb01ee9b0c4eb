//! What a caller names to act on: an element, or a point.

use super::Selector;
use crate::types::{Error, Point, Result};

#[derive(Clone)]
pub(crate) enum Target {
    Element(Selector),
    Point(Point),
    /// In the pixels of the last screenshot.
    ImagePoint(f64, f64),
}

impl Target {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let pair = |text: &str| {
            let (x, y) = text.split_once(',')?;
            // "1,000" is a label, and "inf,nan" is no point.
            let number = |text: &str| {
                let digits = text.trim().trim_start_matches('-').as_bytes();
                let is_plain = digits.iter().all(|b| b.is_ascii_digit() || *b == b'.')
                    && !matches!(digits, [b'0', b'0'..=b'9', ..]);
                text.trim().parse::<f64>().ok().filter(|_| is_plain)
            };
            number(x).zip(number(y))
        };
        let text = text.trim();
        match (text.strip_prefix("image:").and_then(pair), pair(text)) {
            (Some((x, y)), _) => check_pixels(x, y).map(|()| Self::ImagePoint(x, y)),
            (_, Some((x, y))) => Self::point(x, y),
            _ => Selector::parse(text).map(Self::Element),
        }
    }

    pub(crate) fn point(x: f64, y: f64) -> Result<Self> {
        check_pixels(x, y).map(|()| Self::Point(Point::nearest(x, y)))
    }
}

/// uiautomator2 takes a number below 1 for a fraction of the screen.
fn check_pixels(x: f64, y: f64) -> Result<()> {
    if [x, y].iter().any(|part| *part > 0.0 && *part < 1.0) {
        return Err(Error::invalid(format!("{x},{y} could be a fraction of the screen, or a pixel at its edge"))
            .with_hint("points are in pixels: multiply a fraction by the size that `screen` gives"));
    }
    Ok(())
}
