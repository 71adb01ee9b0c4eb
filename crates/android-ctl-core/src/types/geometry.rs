//! Points and rectangles, in screen pixels.

use std::{cmp::Reverse, fmt};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Coordinates are clamped to this, so that no sum or difference of them can overflow.
const FARTHEST: i32 = 1_000_000;

/// A pixel, counted from the top left corner.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Point {
    /// Pixels from the left edge.
    pub x: i32,
    /// Pixels from the top edge.
    pub y: i32,
}

impl Point {
    pub(crate) fn nearest(x: f64, y: f64) -> Self {
        let pixel = |value: f64| (value.round() as i32).clamp(-FARTHEST, FARTHEST);
        Self { x: pixel(x), y: pixel(y) }
    }

    pub(crate) fn distance(self, other: Self) -> f64 {
        f64::from(self.x - other.x).hypot(f64::from(self.y - other.y))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// The extent of a display or an image.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Size {
    /// Pixels across.
    pub width: i32,
    /// Pixels down.
    pub height: i32,
}

impl Size {
    /// Whether one could be the other, scaled and perhaps turned.
    pub(crate) fn has_shape_of(self, other: Self) -> bool {
        let sides = |size: Self| (f64::from(size.width.max(size.height)), f64::from(size.width.min(size.height)));
        let ((long, short), (other_long, other_short)) = (sides(self), sides(other));
        // Scaling rounds by up to a pixel.
        (short - long * other_short / other_long).abs() <= 1.0 + short / 20.0
    }

    /// Reads `1080x2400`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (width, height) = text.trim().split_once('x')?;
        Self::checked(width.parse().ok()?, height.parse().ok()?)
    }

    pub(crate) fn checked(width: i32, height: i32) -> Option<Self> {
        [width, height].iter().all(|side| (1..=FARTHEST).contains(side)).then_some(Self { width, height })
    }

    pub(crate) fn rect(self) -> Rect {
        Rect { left: 0, top: 0, right: self.width, bottom: self.height }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// An area that includes its left and top edges, and excludes the other two.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Rect {
    /// The first column inside.
    pub left: i32,
    /// The first row inside.
    pub top: i32,
    /// The first column outside.
    pub right: i32,
    /// The first row outside.
    pub bottom: i32,
}

impl Rect {
    /// Reads the first four integers of `[l,t][r,b]` or `(l,t,r,b)`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut rest = text;
        let mut next = || {
            rest = &rest[rest.bytes().position(|byte| !b"[](),".contains(&byte))?..];
            let digits;
            (digits, rest) =
                rest.split_at(rest.bytes().position(|byte| b"[](),".contains(&byte)).unwrap_or(rest.len()));
            Some(digits.parse::<i64>().ok()?.clamp((-FARTHEST).into(), FARTHEST.into()) as i32)
        };
        Some(Self { left: next()?, top: next()?, right: next()?, bottom: next()? })
    }

    /// Left, top, right and bottom, brought within the range in which no sum overflows.
    pub(crate) fn checked(edges: [i32; 4]) -> Self {
        let [left, top, right, bottom] = edges.map(|edge| edge.clamp(-FARTHEST, FARTHEST));
        Self { left, top, right, bottom }
    }

    /// The middle.
    pub fn center(self) -> Point {
        Point { x: self.left.midpoint(self.right), y: self.top.midpoint(self.bottom) }
    }

    /// Whether `point` is inside.
    pub fn contains(self, point: Point) -> bool {
        (self.left..self.right).contains(&point.x) && (self.top..self.bottom).contains(&point.y)
    }

    pub(crate) fn pixel(at: Point) -> Self {
        Self { left: at.x, top: at.y, right: at.x.saturating_add(1), bottom: at.y.saturating_add(1) }
    }

    pub(crate) fn width(self) -> i32 {
        (self.right - self.left).max(0)
    }

    pub(crate) fn height(self) -> i32 {
        (self.bottom - self.top).max(0)
    }

    pub(crate) fn area(self) -> i64 {
        i64::from(self.width()) * i64::from(self.height())
    }

    pub(crate) fn is_empty(self) -> bool {
        self.area() == 0
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// The pixel inside that is closest to `point`.
    pub(crate) fn clamp(self, point: Point) -> Point {
        Point { x: point.x.min(self.right - 1).max(self.left), y: point.y.min(self.bottom - 1).max(self.top) }
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// Whether they share some height, and so lie side by side.
    pub(crate) fn is_level_with(self, other: Self) -> bool {
        self.top < other.bottom && other.top < self.bottom
    }

    pub(crate) fn encloses(self, other: Self) -> bool {
        self.intersection(other) == other
    }

    /// The largest part of this area that none of `covers` touches.
    pub(crate) fn largest_part_outside(self, covers: impl IntoIterator<Item = Self>) -> Option<Self> {
        // Each cover can split every part in four, so only the largest are followed.
        const MOST_PARTS: usize = 64;
        let mut parts = vec![self];
        for cover in covers.into_iter().filter(|cover| cover.overlaps(self)) {
            parts = parts.into_iter().flat_map(|part| part.around(cover)).collect();
            parts.sort_by_key(|part| (Reverse(part.area()), part.top, part.left));
            parts.dedup();
            parts.truncate(MOST_PARTS);
        }
        parts.into_iter().find(|part| !part.is_empty())
    }

    fn around(self, cover: Self) -> Vec<Self> {
        if !self.overlaps(cover) {
            return vec![self];
        }
        let sides = [
            Self { bottom: cover.top, ..self },
            Self { top: cover.bottom, ..self },
            Self { right: cover.left, ..self },
            Self { left: cover.right, ..self },
        ];
        sides.into_iter().filter(|side| !side.is_empty()).collect()
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{},{}][{},{}]", self.left, self.top, self.right, self.bottom)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn rect() -> impl Strategy<Value = Rect> {
        (0..12, 0..12, 1..12, 1..12).prop_map(|(x, y, w, h)| Rect { left: x, top: y, right: x + w, bottom: y + h })
    }

    #[test]
    fn absurd_coordinates_are_clamped() {
        let rect = Rect::parse("[-2147483648,0][2147483647,9]").unwrap();
        assert_eq!((rect.width(), rect.center()), (2 * FARTHEST, Point { x: 0, y: 4 }));
        assert_eq!(Rect::parse("[0,0][1]"), None);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_free_point_is_found_exactly_when_one_exists(area in rect(), covers in prop::collection::vec(rect(), 0..5)) {
            let free = |point| area.contains(point) && !covers.iter().any(|cover| cover.contains(point));
            let any_free = (0..24).any(|x| (0..24).any(|y| free(Point { x, y })));
            let found = area.largest_part_outside(covers.iter().copied());
            prop_assert_eq!(found.is_some_and(|part| free(part.center())), any_free);
            prop_assert_eq!(found.is_some(), any_free);
        }
    }
}
