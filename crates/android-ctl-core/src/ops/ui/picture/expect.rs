//! Asserting how the screen looks.

use std::path::{Path, PathBuf};

use android_ctl_support::{Wait, text::shown};

use super::{Comparison, Mismatch, RenderOptions, compare::LARGEST_FILE};
use crate::{
    engine::{Context, Operation, operation},
    ops::ui::driver::{ScreenState, Ui},
    screen::Selector,
    types::{
        Category, Code, Error, ImageFormat, Info, Outcome, Rect, Report, Result, Risk, Verification, blocking, record,
    },
};

operation! {
    /// Assert that the screen or an element looks as in a PNG file, and wait for that to hold.
    ///
    /// The system bars do not count. A reference that is missing is written, and the call fails so that somebody looks at
    /// it. After a mismatch, the screenshot and a picture of the differences are saved.
    ///
    /// Keywords: golden, baseline, visual regression, assertScreenshot, reference image, snapshot test.
    ExpectScreenshot as expect_screenshot {
        /// The PNG file.
        reference: PathBuf,
    }
    optional {
        /// Compare only this element.
        target: String,
        /// What does not count: selectors, or areas as `[left,top][right,bottom]` in screen pixels.
        mask: Vec<String>,
        /// The percentage of the pixels that must match. Default 100.
        threshold: f64,
        /// The distance between two colours that counts as none, from 0 to 1. Default 0.1.
        tolerance: f64,
        /// It must not look so.
        negated: bool,
        /// Write the reference where it is missing or differs.
        update: bool,
        /// The folder for a mismatch's pictures. Default: android-ctl-output.
        out: PathBuf,
    }
}

record! {
    /// A screenshot that was compared.
    Likeness {
        /// The file that it was compared with.
        reference: String,
        /// Whether that file was written.
        updated: bool,
    }
}

impl Report for Likeness {}

enum Mask {
    Area(Rect),
    Elements(Selector),
}

/// What is compared, and how.
struct Subject {
    target: Option<Selector>,
    masks: Vec<Mask>,
    comparison: Comparison,
}

impl Subject {
    /// A PNG, and the comparison with its masks where they are now.
    async fn capture(&self, ui: &Ui<'_>) -> Result<(Vec<u8>, Comparison)> {
        let locate = |state: &ScreenState| self.target.as_ref().map(|target| state.locate(target)).transpose();
        let (state, found) = ui.read_until(locate).await?;
        let bars = state.windows.visible.iter().filter(|window| window.is_system_bar());
        let mut areas: Vec<_> = bars.filter_map(|bar| bar.frame).collect();
        for mask in &self.masks {
            match mask {
                Mask::Area(area) => areas.push(*area),
                Mask::Elements(selector) => {
                    let screen = state.screen()?;
                    areas.extend(screen.visible(selector)?.into_iter().map(|it| screen.describe_exactly(it).bounds));
                }
            }
        }
        let mut options = RenderOptions::new(ImageFormat::Png, u32::MAX)?;
        options.crop =
            found.zip(state.screen.as_ref().ok()).map(|(found, screen)| screen.describe_exactly(found).bounds);
        let taken = ui.capture(options).await?;
        let Rect { left: x, top: y, .. } = taken.mapping.area;
        let moved = |it: Rect| Rect { left: it.left - x, top: it.top - y, right: it.right - x, bottom: it.bottom - y };
        let masks = areas.into_iter().map(moved).collect();
        Ok((taken.image.bytes().to_vec(), Comparison { masks, ..self.comparison.clone() }))
    }
}

impl ExpectScreenshot {
    fn subject(&self) -> Result<Subject> {
        let comparison = Comparison::new(self.threshold.unwrap_or(100.0), self.tolerance.unwrap_or(0.1));
        if !(0.0..=100.0).contains(&comparison.threshold) || !(0.0..=1.0).contains(&comparison.tolerance) {
            return Err(Error::invalid("`threshold` is from 0 to 100, and `tolerance` from 0 to 1"));
        } else if !self.reference.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            return Err(Error::invalid("the name in `reference` must end in .png"));
        }
        let mask = |text: &String| {
            Rect::parse(text)
                .filter(|_| text.starts_with('['))
                .map_or_else(|| Selector::parse(text).map(Mask::Elements), |it| Ok(Mask::Area(it)))
        };
        let masks = self.mask.iter().flatten().map(mask).collect::<Result<_>>()?;
        Ok(Subject { target: self.target.as_deref().map(Selector::parse).transpose()?, masks, comparison })
    }

    fn read_reference(&self, cx: &Context) -> Result<Option<Vec<u8>>> {
        match cx.readable_path(&self.reference) {
            Ok(path) => Ok(Some(android_ctl_support::read_bytes(&path, LARGEST_FILE)?)),
            Err(error) if error.code() == Code::Io && !self.reference.exists() => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The error for a mismatch, whose details `expected`, `actual` and `diff` are the pictures' paths.
    fn failure(&self, cx: &Context, mismatch: Mismatch, actual: &[u8]) -> Result<Error> {
        // An agent's paths count from its output folder, where it replaces nothing.
        let is_agent = cx.policy().is_agent();
        let folder = self.out.as_deref().unwrap_or(Path::new(if is_agent { "" } else { "android-ctl-output" }));
        let mut stem = self.reference.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if is_agent {
            stem += &format!("-{}", android_ctl_support::random_token(2)?);
        }
        let mut error = Error::new(Code::ExpectationFailed, mismatch.reason)
            .with_detail("expected", cx.readable_path(&self.reference)?.to_string_lossy());
        let mut saved = Vec::new();
        for (kind, picture) in [("actual", Some(actual)), ("diff", mismatch.diff.as_deref())] {
            let Some(picture) = picture else { continue };
            let path = cx.save(&folder.join(format!("{stem}-{kind}.png")), !is_agent, picture)?.path;
            saved.push(shown(path.as_ref()));
            error = error.with_detail(kind, path);
        }
        Ok(error.with_hint(format!("see {}; `update` accepts it", saved.join(" and "))))
    }
}

impl Operation for ExpectScreenshot {
    type Output = Likeness;
    const INFO: Info = Info::new("expect_screenshot", Category::Screen, Risk::Read).positional(2).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Likeness>> {
        let subject = self.subject()?;
        let (is_negated, name) = (self.negated == Some(true), shown(&self.reference));
        let updates = self.update == Some(true) && !is_negated;
        let likeness = |updated| Likeness { reference: self.reference.to_string_lossy().into_owned(), updated };
        let expected = self.read_reference(cx)?;
        let (ui, wait) = (Ui::reading(cx), Wait::up_to(cx.patience()));
        loop {
            let (actual, comparison) = subject.capture(&ui).await?;
            let mismatch = match expected.clone() {
                _ if cx.is_dry_run() => return Ok(Outcome::observed(likeness(false))),
                Some(expected) => {
                    let actual = actual.clone();
                    blocking(move || comparison.mismatch(&expected, &actual)).await?
                }
                None if is_negated => return Err(Error::new(Code::NotFound, format!("there is no screenshot {name}"))),
                None => Some(Mismatch { reason: "there was none".to_owned(), diff: None, extent: None }),
            };
            match mismatch {
                Some(_) if is_negated => return Ok(Outcome::observed(likeness(false))),
                None if !is_negated => return Ok(Outcome::observed(likeness(false))),
                _ if expected.is_some() && wait.again().await => {}
                None => return Err(Error::new(Code::ExpectationFailed, format!("it still looks as in {name}"))),
                Some(mismatch) if expected.is_some() && !updates => return Err(self.failure(cx, mismatch, &actual)?),
                Some(Mismatch { reason, .. }) => {
                    let path = cx.save(&self.reference, expected.is_some(), &actual)?.path;
                    let written = format!("{} was written, since {reason}", shown(path.as_ref()));
                    if updates {
                        return Ok(Outcome::new(Verification::Unobservable, likeness(true)).with_hint(written));
                    }
                    let error = Error::new(Code::ExpectationFailed, written).with_detail("actual", path);
                    return Err(error.with_hint("look at it, and run again"));
                }
            }
        }
    }
}
