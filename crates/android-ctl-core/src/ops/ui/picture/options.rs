//! What picture is wanted.

use crate::types::{Error, ImageFormat, Rect, Result, Size};

pub(super) const SMALLEST_SIZE: u32 = 16;

#[derive(Clone)]
#[cfg_attr(not(feature = "pictures"), allow(dead_code))]
pub(super) struct RenderOptions {
    pub(super) format: ImageFormat,
    pub(super) longest_side: u32,
    pub(super) largest_file: usize,
    /// The size in which touches and bounds are given, which the capture need not have.
    pub(super) display: Option<Size>,
    pub(super) crop: Option<Rect>,
    pub(super) marks: Vec<(String, Rect)>,
    pub(super) hidden: Vec<Rect>,
}

impl RenderOptions {
    pub(super) fn new(format: ImageFormat, longest_side: u32) -> Result<Self> {
        if longest_side < SMALLEST_SIZE {
            return Err(Error::invalid(format!("`max_size` must be at least {SMALLEST_SIZE}")));
        }
        Ok(Self {
            format,
            longest_side,
            largest_file: usize::MAX,
            display: None,
            crop: None,
            marks: Vec::new(),
            hidden: Vec::new(),
        })
    }
}
