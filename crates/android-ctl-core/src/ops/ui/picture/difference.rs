//! Comparing two screenshots that were saved.

use std::path::PathBuf;

use android_ctl_support::{
    read_bytes,
    text::{excerpt, quoted},
};

use super::{Comparison, compare::LARGEST_FILE};
use crate::{
    engine::{Context, Operation, operation},
    types::{Category, Error, Info, Outcome, Rect, Report, Result, Risk, blocking, record},
};

operation! {
    /// Compare two saved screenshots, and say how much of them differs. It needs no device.
    ///
    /// To compare the screen with a file, and fail if they differ, use expect_screenshot.
    ///
    /// Keywords: diff, image diff, pixel diff, two images, two pictures, visual difference, before after, compare
    /// images, UI change, look changed.
    CompareScreenshots as Session::compare_screenshots {
        /// A PNG or JPEG file.
        before: PathBuf,
        /// Another.
        after: PathBuf,
    }
    optional {
        /// A new PNG file, for a picture with the differences in red.
        out: PathBuf,
        /// Areas that do not count, as `[left,top][right,bottom]` in the pictures' pixels.
        mask: Vec<String>,
        /// The distance between two colours that counts as none, from 0 to 1. Default 0.1.
        tolerance: f64,
        /// Replace an existing file.
        force: bool,
    }
}

record! {
    /// How two screenshots differ.
    Difference {
        /// Whether they do not.
        same: bool,
        /// The percentage of the pixels that match. `None` if their sizes differ.
        matching_percent: Option<f64>,
        /// The smallest area that holds all the differences.
        area: Option<Rect>,
        /// Where the picture of the differences was saved.
        path: Option<String>,
    }
}

impl Report for Difference {
    fn text(&self) -> String {
        let saved = self.path.as_deref().map(|path| format!("; see {}", quoted(path))).unwrap_or_default();
        match self.matching_percent.zip(self.area) {
            _ if self.same => "they are the same".to_owned(),
            Some((percent, area)) => format!("they differ within {area}, and {percent}% matches{saved}"),
            None => "they differ in size".to_owned(),
        }
    }
}

impl Operation for CompareScreenshots {
    type Output = Difference;
    const INFO: Info =
        Info::new("compare_screenshots", Category::Screen, Risk::Read).positional(3).on_this_computer().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Difference>> {
        let mut comparison = Comparison::new(100.0, self.tolerance.unwrap_or(0.1));
        if !(0.0..=1.0).contains(&comparison.tolerance) {
            return Err(Error::invalid("`tolerance` is from 0 to 1"));
        } else if self.out.as_ref().is_some_and(|out| !out.extension().is_some_and(|it| it.eq_ignore_ascii_case("png")))
        {
            return Err(Error::invalid("the name in `out` must end in .png"));
        }
        for mask in self.mask.iter().flatten() {
            comparison
                .masks
                .push(Rect::parse(mask).ok_or_else(|| Error::invalid(format!("{} is not an area", excerpt(mask))))?);
        }
        let read = |path: &PathBuf| {
            // An agent's screenshots are saved in its output folder.
            let saved = cx.writable_path(path).ok().filter(|saved| saved.is_file());
            Result::<_>::Ok(read_bytes(&cx.readable_path(saved.as_ref().unwrap_or(path))?, LARGEST_FILE)?)
        };
        let (before, after) = (read(&self.before)?, read(&self.after)?);
        let Some(mismatch) = blocking(move || comparison.mismatch(&before, &after)).await? else {
            return Ok(Outcome::observed(Difference {
                same: true,
                matching_percent: Some(100.0),
                area: None,
                path: None,
            }));
        };
        let saved = self
            .out
            .zip(mismatch.diff)
            .map(|(out, diff)| cx.save(&out, self.force == Some(true), &diff))
            .transpose()?;
        let (matching_percent, area) = mismatch.extent.unzip();
        Ok(Outcome::observed(Difference { same: false, matching_percent, area, path: saved.map(|saved| saved.path) }))
    }
}
